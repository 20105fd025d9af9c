package terminal

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/sdk/conformance"
)

// Conformance prints how each check of some plugins came out.
func (p Printer) Conformance(reports []conformance.Report) error {
	return p.print(reports, func(words page) {
		for i, report := range reports {
			if i > 0 {
				words.row()
			}
			words.row(fmt.Sprintf("%s/%s %s", report.Kind, report.Name, report.Version))
			for _, outcome := range report.Checks {
				check, status := "  "+outcome.Check, string(outcome.Status)
				if outcome.Status == conformance.Failed {
					status = strings.ToUpper(status)
				}
				for line := range strings.SplitSeq(outcome.Detail, "\n") {
					words.row(check, strings.TrimRight(fmt.Sprintf("%-7s  %s", status, strings.ReplaceAll(line, "\t", "  ")), " "))
					check, status = "", ""
				}
			}
		}
	})
}
