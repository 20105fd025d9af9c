package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/percept-vision/percept/core/paper"
	"github.com/percept-vision/percept/core/results"
)

// takeShared parts what is in every list from the rest of each.
func takeShared(lists [][]string) (shared []string, rest [][]string) {
	shared = slices.DeleteFunc(append([]string{}, lists[0]...), func(item string) bool {
		return slices.ContainsFunc(lists, func(list []string) bool { return !slices.Contains(list, item) })
	})
	for _, list := range lists {
		rest = append(rest, slices.DeleteFunc(append([]string{}, list...), func(item string) bool { return slices.Contains(shared, item) }))
	}
	return shared, rest
}

func (c *Comparison) warn() {
	for _, v := range c.variety(func(s Stored) string { return paper.ScaledDown(s.Run) }) {
		who := "Every run is"
		if len(v.labels) < len(c.Settings) {
			who = "Some runs (" + v.who() + ") are"
		}
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s scaled down from the paper's, so the scores do not test its claims: %s.", who, v.value))
	}
	for _, term := range terms {
		if values := c.variety(term.read); len(values) > 1 {
			var parts []string
			for _, v := range values {
				parts = append(parts, fmt.Sprintf("%s (%s)", v.value, v.who()))
			}
			c.Warnings = append(c.Warnings, fmt.Sprintf("The runs are not comparable with each other, since they differ in %s: %s.", term.name, strings.Join(parts, "; ")))
		}
	}
	var lists [][]string
	for _, s := range c.Settings {
		lists = append(lists, s.Warnings)
	}
	shared, rest := takeShared(lists)
	c.Warnings = append(c.Warnings, shared...)
	for i := range c.Settings {
		c.Settings[i].Warnings = rest[i]
	}
}

// terms are what runs must share for their scores to be compared. An empty value agrees with any.
var terms = []struct {
	name string
	read func(Stored) string
}{
	{"their data", func(s Stored) string {
		if s.Run.Data.Published != "" {
			return s.Run.Data.Name
		}
		return cmp.Or(s.Config.Data.Folder, s.Run.Data.Name)
	}},
	{"their size", func(s Stored) string { return fmt.Sprint(s.Run.Model.Size, " px") }},
	{"the number of test pictures", func(s Stored) string { return fmt.Sprint(s.Run.Data.Test) }},
	{"the number of pictures in a grating condition", ofGratings(func(_ Stored, g *results.Gratings) string { return fmt.Sprint(g.Pictures) })},
	{"the conditions that their means cover", ofGratings(func(_ Stored, g *results.Gratings) string {
		var intervals, directions []string
		for _, c := range g.Conditions {
			intervals, directions = append(intervals, fmt.Sprint(c.Interval)), append(directions, c.Direction)
		}
		slices.Sort(directions)
		return "I = " + strings.Join(slices.Compact(intervals), ", ") + " in " + strings.Join(slices.Compact(directions), ", ")
	})},
	{"their offset", ofGratings(func(_ Stored, g *results.Gratings) string { return fmt.Sprint(g.Offset) })},
	{"the number of pictures in the controls", ofGratings(func(_ Stored, g *results.Gratings) string {
		if g.Controls == nil {
			return ""
		}
		return fmt.Sprint(g.Controls.Pictures)
	})},
	{"their masks", ofGratings(func(s Stored, g *results.Gratings) string {
		switch {
		case g.ReadyMade:
			return "the ready-made gratings in " + s.Config.Evaluation.GratingFolder
		case g.Masks == nil:
			return "the published threshold"
		}
		return cmp.Or(s.Config.Evaluation.MaskFolder, "Otsu's")
	})},
}

func ofGratings(read func(Stored, *results.Gratings) string) func(Stored) string {
	return func(s Stored) string {
		if s.Run.Gratings == nil {
			return ""
		}
		return read(s, s.Run.Gratings)
	}
}

// variant is a value and the settings that have it.
type variant struct {
	value  string
	labels []string
}

func (v variant) who() string {
	const most = 6
	if rest := len(v.labels) - most; rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(v.labels[:most], ", "), rest)
	}
	return strings.Join(v.labels, ", ")
}

func (c *Comparison) variety(read func(Stored) string) (found []variant) {
	for _, s := range c.Settings {
		value := read(s.Runs[0])
		if at := slices.IndexFunc(found, func(v variant) bool { return v.value == value }); at >= 0 {
			found[at].labels = append(found[at].labels, s.Label)
		} else if value != "" {
			found = append(found, variant{value, []string{s.Label}})
		}
	}
	return found
}
