// Package terminal words results, progress and logs for a person, or as JSON for a program.
package terminal

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// inert keeps a name from acting on the terminal, or from starting a line or a column.
func inert(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// PrintError writes an error, keeping its lines.
func PrintError(out io.Writer, err error) {
	prefix := "percept: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(out, prefix+inert(strings.ReplaceAll(line, "\t", "  ")))
		prefix = ""
	}
}

// inertLines takes whole lines.
type inertLines struct{ out io.Writer }

func (w inertLines) Write(text []byte) (int, error) {
	lines := strings.Split(strings.ReplaceAll(string(text), "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = inert(line)
	}
	_, err := io.WriteString(w.out, strings.Join(lines, "\n"))
	return len(text), err
}

// NewLogger returns a logger of plain lines.
func NewLogger(out io.Writer) *zap.Logger {
	encoder := zapcore.NewConsoleEncoder(zapcore.EncoderConfig{
		LevelKey: "level", MessageKey: "message", EncodeLevel: zapcore.LowercaseLevelEncoder, ConsoleSeparator: ": ",
	})
	return zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(inertLines{out})), zapcore.InfoLevel))
}

// Printer writes a command's result.
type Printer struct {
	Out io.Writer
	// JSON asks for one JSON document in place of the words.
	JSON bool
}

// page lines up the cells of consecutive rows.
type page struct{ *tabwriter.Writer }

func (p page) row(cells ...string) {
	for i, cell := range cells {
		cells[i] = inert(cell)
	}
	fmt.Fprintln(p, strings.Join(cells, "\t"))
}

func (p page) sentences(prefix string, sentences []string) {
	if len(sentences) > 0 {
		p.row()
	}
	for _, sentence := range sentences {
		p.row(prefix + sentence)
	}
}

func (p page) warnings(sentences []string) { p.sentences("Warning: ", sentences) }

func (p Printer) print(document any, word func(page)) error {
	if p.JSON {
		encoder := json.NewEncoder(p.Out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(document)
	}
	words := page{tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)}
	word(words)
	return words.Flush()
}

func duration(seconds float64) string {
	whole := time.Duration(min(seconds, 1e9) * float64(time.Second)).Round(time.Second)
	switch {
	case seconds >= 48*3600:
		return fmt.Sprintf("%.1f days", seconds/(24*3600))
	case whole >= time.Hour:
		return strings.TrimSuffix(whole.Round(time.Minute).String(), "0s")
	}
	return whole.String()
}

type gridCell struct{ row, column, text string }

// crossed prints a table, if there are any cells, with its rows and columns in the order that they are met.
func (p page) crossed(title string, cells []gridCell) {
	if len(cells) == 0 {
		return
	}
	table := [][]string{{title}}
	for _, cell := range cells {
		if !slices.Contains(table[0][1:], cell.column) {
			table[0] = append(table[0], cell.column)
		}
	}
	rows := map[string][]string{}
	for _, cell := range cells {
		if rows[cell.row] == nil {
			rows[cell.row] = append([]string{cell.row}, slices.Repeat([]string{"-"}, len(table[0])-1)...)
			table = append(table, rows[cell.row])
		}
		rows[cell.row][1+slices.Index(table[0][1:], cell.column)] = cell.text
	}
	p.row()
	for _, row := range table {
		p.row(row...)
	}
}
