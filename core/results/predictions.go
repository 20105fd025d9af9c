package results

// Predictions holds every answer of an evaluation.
type Predictions struct {
	Classes []string
	// Sheets are that of the clean pictures and that of the gratings, where each was scored.
	Sheets []Sheet
}

// Sheet holds the responses to some pictures, each of which was shown in the same forms.
type Sheet struct {
	Pictures []Shown
	Forms    []Form
	// Responses go picture by picture, with one for each form.
	Responses []Response
}

// Shown is a picture that was scored.
type Shown struct {
	Name string
	// Truth is an index into the classes.
	Truth int
	// Rejected means that the filter rejected its mask, so that it counts only in unfiltered scores.
	Rejected bool
}

// Form is a way to show a picture. The zero Form shows it as it is.
type Form struct {
	// Condition is a Condition's name.
	Condition string
	// Offset is how many pixels the lines were moved.
	Offset float64
}

// Response is all that is kept of one stimulus's logits.
type Response struct {
	// Answer is an index into the classes. Rank is the true class's place among the answers, from 1.
	Answer, Rank int32
	// AnswerProbability and TruthProbability are the softmax of the logits.
	AnswerProbability, TruthProbability float32
}

// Row returns one picture's responses, which it shares with the sheet.
func (s Sheet) Row(picture int) []Response {
	return s.Responses[picture*len(s.Forms):][:len(s.Forms)]
}
