package pipeline

import "path"

// Every subject's test stimuli are kept from a generator, so its training names none.
func trainingPart(label string) string         { return "train-" + label }
func drawingPart(subject, label string) string { return path.Join("draw", subject, label) }
func likenessPart(subject string) string       { return path.Join("likeness", subject) }

// Stages is that of study.Config. Generators are trained while the subjects are decoded.
func (c Config) Stages() [][]string {
	decoding := c.decoding()
	stages := decoding.Stages()
	var training, drawing []string
	for _, label := range c.labels() {
		if c.Generators[label].Training.isGiven() {
			training = append(training, trainingPart(label))
		}
		for _, subject := range decoding.Subjects {
			drawing = append(drawing, drawingPart(subject, label))
		}
	}
	for i := 0; i < len(decoding.Subjects) && c.Likeness.Wanted(); i++ {
		drawing = append(drawing, likenessPart(decoding.Subjects[i]))
	}
	last := len(stages) - 1
	stages[last] = append(training, stages[last]...)
	return append(stages, drawing)
}
