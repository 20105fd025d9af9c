package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/pipeline"
	"github.com/percept-vision/percept/core/study"
	"github.com/percept-vision/percept/core/suggest"
)

var limitWords = map[string]string{"gt": "above", "gte": "at least", "lt": "below", "lte": "at most"}

func checkFormat(version, kind any) error {
	if number, ok := version.(int); ok && number != experiment.ConfigVersion {
		return fmt.Errorf("version is %d, but this program reads configs of version %d", number, experiment.ConfigVersion)
	}
	kinds := []string{experiment.Classification, study.Kind, pipeline.Kind}
	if name, ok := kind.(string); ok && !slices.Contains(kinds, name) {
		return suggest.Unknown("kind", name, kinds)
	}
	return nil
}

func validate(config interface{ Check() error }, header experiment.Header, kindOfFile string) error {
	if err := checkFormat(header.Version, header.Kind); err != nil {
		return err
	}
	if header.Kind != kindOfFile {
		return fmt.Errorf("the file's kind is %s, which cannot be overridden", kindOfFile)
	}
	limits := validator.New()
	limits.RegisterTagNameFunc(keyOf)
	err := limits.Struct(config)
	if faults, ok := errors.AsType[validator.ValidationErrors](err); ok {
		return explain(faults[0])
	}
	return errors.Join(err, config.Check())
}

func explain(fault validator.FieldError) error {
	_, key, _ := strings.Cut(fault.Namespace(), ".")
	// A config that embeds another has its keys as its own.
	for _, embedded := range []string{"Config.", "Header.", "Execution."} {
		key = strings.TrimPrefix(key, embedded)
	}
	key = strings.NewReplacer("[", ".", "]", "").Replace(key)
	if fault.Tag() == "oneof" {
		return fmt.Errorf("%s: %w", key, suggest.Unknown("value", fmt.Sprint(fault.Value()), strings.Fields(fault.Param())))
	}
	return fmt.Errorf("%s must be %s %s, not %v", key, limitWords[fault.Tag()], fault.Param(), fault.Value())
}
