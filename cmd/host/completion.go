package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/percept-vision/percept/adapters/config"
	"github.com/percept-vision/percept/adapters/datasets"
	"github.com/percept-vision/percept/adapters/pluginhost"
	"github.com/percept-vision/percept/adapters/scaffold"
	"github.com/percept-vision/percept/adapters/weightsfile"
	"github.com/percept-vision/percept/plugins/builtin"
	"github.com/percept-vision/percept/ports"
)

// completion gives the shell what may stand in one place, knowing the arguments before it.
type completion func(args []string) ([]string, cobra.ShellCompDirective)

// addCompletions goes by flags' names and by the words of each command's usage, so a new command has them too.
func addCompletions(root *cobra.Command) {
	byFlag := map[string]completion{
		deviceFlag: keyValues(deviceFlag), precisionFlag: keyValues(precisionFlag),
		"kernels": oneOf("auto", "avx512", "avx2", "portable"), "case": configCases,
		"backbone": pluginNames(ports.KindBackbone), "decoder": pluginNames(ports.KindDecoder), "generator": pluginNames(ports.KindGenerator),
		"observer": orFiles(pluginNames(ports.KindObserver)), "weights": orFiles(oneOf(weightsfile.ShippedNames()...)), "data": orFiles(oneOf(datasets.Names()...)),
	}
	byWord := map[string]completion{
		"CONFIG": yamlFiles, "SCANS.yaml": yamlFiles, "KIND": oneOf(scaffold.Kinds()...), "NAME": oneOf(),
		"BACKBONE": pluginNames(ports.KindBackbone), "PATH|[KIND/]NAME": anyPlugin,
	}
	var visit func(command *cobra.Command)
	visit = func(command *cobra.Command) {
		arguments, _, _ := strings.Cut(command.Use, " --")
		words := strings.Fields(arguments)[1:]
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			complete := byFlag[flag.Name]
			if flag.Name == "set" && slices.Contains(words, "CONFIG") {
				complete = configKeys
			}
			if complete != nil {
				_ = command.RegisterFlagCompletionFunc(flag.Name, complete.answer)
			}
		})
		if slices.ContainsFunc(words, func(word string) bool { return byWord[word] != nil }) {
			command.ValidArgsFunction = completion(func(args []string) ([]string, cobra.ShellCompDirective) {
				if len(args) < len(words) && byWord[words[len(args)]] != nil {
					return byWord[words[len(args)]](args)
				}
				return nil, cobra.ShellCompDirectiveDefault
			}).answer
		}
		for _, inner := range command.Commands() {
			visit(inner)
		}
	}
	visit(root)

	root.InitDefaultCompletionCmd()
	scripts, _, _ := root.Find([]string{"completion"})
	scripts.Short, scripts.Example = "Print the script by which a shell completes commands, plugins and configs", "  source <(percept completion bash)"
	// Without this, an unknown shell would pass as a request for help.
	scripts.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
}

// answer leaves out the words that do not match, since a shell offers files only if it gets none.
func (c completion) answer(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	words, directive := c(args)
	if directive != cobra.ShellCompDirectiveFilterFileExt {
		words = slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !strings.HasPrefix(word, typed) })
	}
	return words, directive
}

func oneOf(words ...string) completion {
	return func([]string) ([]string, cobra.ShellCompDirective) { return words, cobra.ShellCompDirectiveNoFileComp }
}

func orFiles(names completion) completion {
	return func(args []string) ([]string, cobra.ShellCompDirective) {
		words, _ := names(args)
		return words, cobra.ShellCompDirectiveDefault
	}
}

func yamlFiles([]string) ([]string, cobra.ShellCompDirective) {
	return []string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt
}

func pluginNames(kind ports.Kind) completion {
	return func([]string) ([]string, cobra.ShellCompDirective) {
		names, _ := pluginhost.Names(builtin.All())
		return names[kind], cobra.ShellCompDirectiveNoFileComp
	}
}

func anyPlugin([]string) (words []string, _ cobra.ShellCompDirective) {
	names, _ := pluginhost.Names(builtin.All())
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		for _, name := range names[kind] {
			words = append(words, name, string(kind)+"/"+name)
		}
	}
	return words, cobra.ShellCompDirectiveDefault
}

func configKeys(args []string) (keys []string, _ cobra.ShellCompDirective) {
	for _, key := range slices.Sorted(maps.Keys(config.ReadOutline(strings.Join(args, "")).Keys)) {
		keys = append(keys, key+"=")
	}
	return keys, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
}

// keyValues is for a flag that stands for a config's key.
func keyValues(key string) completion {
	return func([]string) ([]string, cobra.ShellCompDirective) {
		return config.ReadOutline("").Keys[key], cobra.ShellCompDirectiveNoFileComp
	}
}

func configCases(args []string) ([]string, cobra.ShellCompDirective) {
	return config.ReadOutline(strings.Join(args, "")).Cases, cobra.ShellCompDirectiveNoFileComp
}
