package terminal

import (
	"fmt"
	"strings"

	"github.com/percept-vision/percept/ports"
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

// Plugins prints a line for each plugin.
func (p Printer) Plugins(manifests []ports.Manifest) error {
	return p.print(manifests, func(words page) {
		words.row("KIND", "NAME", "VERSION", "SUMMARY")
		for _, m := range manifests {
			words.row(string(m.Kind), m.Name, m.Version, m.Summary)
		}
	})
}

// Plugin prints one plugin and its options.
func (p Printer) Plugin(m ports.Manifest) error {
	return p.print(m, func(words page) {
		words.row(fmt.Sprintf("%s/%s %s: %s", m.Kind, m.Name, m.Version, m.Summary))
		if len(m.Options) > 0 {
			words.row()
			words.row("OPTION", "TYPE", "DEFAULT", "MEANING")
		}
		for _, option := range m.Options {
			words.row(option.Name, option.Type, fmt.Sprint(option.Default), option.Help)
		}
	})
}
