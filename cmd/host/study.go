package main

import (
	"cmp"
	"context"

	"github.com/percept-vision/percept/adapters/decoderfile"
	"github.com/percept-vision/percept/adapters/runfolder"
	"github.com/percept-vision/percept/core/experiment"
	"github.com/percept-vision/percept/core/study"
)

// anyStudy is a resolved decoding or reconstruction study.
type anyStudy interface {
	run(ctx context.Context, out string, parts []string) error
	// readyForJobs refuses a folder that holds another study, downloads, and gives the stages.
	readyForJobs(ctx context.Context, out string) ([][]string, error)
	check(ctx context.Context, out string) error
}

// openStudy is one whose data is open, with results R and a forecast F.
type openStudy[R any, F forecast] interface {
	runfolder.Work[R]
	Check(ctx context.Context) (F, error)
	Close()
}

// studyKind has what differs between the two.
type studyKind[R any, F forecast] struct {
	*batch
	plugins runfolder.Watched
	// config is the one that open reads, and resolved is the whole of it before the data was found.
	config        *study.Config
	resolved      any
	stages        [][]string
	version       int
	open          func(ctx context.Context, folder runfolder.StudyFolder, isCheck bool) (openStudy[R, F], error)
	finish        func(runfolder.StudyFolder, R) error
	print         func(found R, folder, report string) error
	printForecast func(F) error
}

func (b *batch) isStudy() bool { return b.Study != nil || b.Pipeline != nil }

// runStudy does some parts of either kind of study, or with none all that is left, and the report.
func (b *batch) runStudy(out string, parts []string) error {
	return b.withStudy(parts, func(ctx context.Context, s anyStudy) error { return s.run(ctx, out, parts) })
}

func (b *batch) checkStudy(out string) error {
	return b.withStudy(nil, func(ctx context.Context, s anyStudy) error { return s.check(ctx, out) })
}

// withStudy gives the config's study a device and plugins.
func (b *batch) withStudy(share study.Share, work func(context.Context, anyStudy) error) error {
	config, resolve := b.Study, b.asDecoding
	if b.Pipeline != nil {
		config, resolve = &b.Pipeline.Config, b.asPipeline
	}
	job := experiment.Job{Config: experiment.Config{Header: config.Header}}
	return b.do(job, func(ctx context.Context) error {
		var warnings []string
		files := b.files()
		files.Warn = func(sentence string) { warnings = append(warnings, sentence) }
		plugins := b.watchPlugins()
		s, err := resolve(ctx, plugins, study.Lab{
			Plugins: plugins, Files: files, Decoders: decoderfile.Files{}, Progress: b.lab.Progress, Warnings: func() []string { return warnings }, Share: share,
		})
		if err != nil {
			return err
		}
		return work(ctx, s)
	})
}

// inStudyFolder begins the study in a folder.
func (k studyKind[R, F]) inStudyFolder(ctx context.Context, out string, parts []string, work func(runfolder.StudyFolder) error) error {
	request, err := runfolder.ForStudy(out, k.config.Name, k.stages, parts)
	if err != nil {
		return err
	}
	return k.inFolder(ctx, request, func(folder *runfolder.Folder) error { return folder.With(k.plugins).Study(k.resolved, work) })
}

func (k studyKind[R, F]) run(ctx context.Context, out string, parts []string) error {
	return k.inStudyFolder(ctx, out, parts, func(folder runfolder.StudyFolder) error {
		if folder.Finished() && len(parts) > 0 {
			return nil
		}
		found, err := k.work(ctx, folder, len(parts) == 0)
		if err != nil || len(parts) > 0 {
			return err
		}
		return k.print(found, folder.Path(), folder.Page())
	})
}

func (k studyKind[R, F]) work(ctx context.Context, folder runfolder.StudyFolder, gathers bool) (found R, err error) {
	if k.config.Data.Path, _, err = k.data.StudyData(ctx, k.config.Data, true); err != nil {
		return found, err
	}
	opened, err := k.open(ctx, folder, false)
	if err != nil {
		return found, err
	}
	defer opened.Close()
	return runfolder.Conduct(ctx, folder, opened, k.version, gathers, k.finish)
}

// check opens the study in a temporary folder, unless the data would have to be downloaded.
func (k studyKind[R, F]) check(ctx context.Context, out string) error {
	path, absent, err := k.data.StudyData(ctx, k.config.Data, false)
	if err != nil {
		return err
	}
	if k.config.Data.Path = path; absent {
		unknown := study.Forecast{Design: study.Design{Name: k.config.Name}, Absent: k.config.Data.URL}
		return cmp.Or(k.printer.StudyForecast(unknown), k.judge(unknown, out))
	}
	return runfolder.Rehearse(k.resolved, func(folder *runfolder.Folder) error {
		opened, err := k.open(ctx, folder.With(k.plugins), true)
		if err != nil {
			return err
		}
		defer opened.Close()
		forecast, err := opened.Check(ctx)
		if err != nil {
			return err
		}
		return cmp.Or(k.printForecast(forecast), k.judge(forecast, out))
	})
}
