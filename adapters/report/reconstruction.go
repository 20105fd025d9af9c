package report

import (
	"slices"

	"github.com/percept-vision/percept/core/pipeline"
)

// WriteReconstruction is Write for a reconstruction study. Its decoding has a page of its own.
func WriteReconstruction(folder string, found pipeline.Results, config string) error {
	decoding := found.Decoding
	if found.Simulation != nil {
		decoding.Warnings = append([]string{found.Simulation.Label}, decoding.Warnings...)
	}
	return save(folder, slices.Concat(studyTables(found.Decoding), reconstructionTables(found), likenessTables(found.Likeness)),
		asPage(DecodingPage, "study.html", newStudyPage(decoding, config)), asPage(PageFile, "reconstruction.html", reconstructionPage{found, config}), asJSON(ResultsFile, found))
}

// reconstructionTables are those of the findings, with the generators one below another.
func reconstructionTables(found pipeline.Results) (tables []table) {
	for _, g := range found.Generators {
		if g.Findings == nil {
			continue
		}
		for i, own := range findingsTables(*g.Findings, g.Trials) {
			if i == len(tables) {
				tables = append(tables, table{file: own.file, header: slices.Concat([]any{"generator"}, own.header)})
			}
			for _, row := range own.rows {
				tables[i].rows = append(tables[i].rows, slices.Concat([]any{g.Label}, row))
			}
		}
	}
	return tables
}
