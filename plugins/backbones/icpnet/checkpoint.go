package icpnet

// leftovers names the tensors of the authors' checkpoints that their model never reads, and its
// fixed bilinear kernels.
func leftovers() []string {
	names := []string{"up_weight"}
	for _, level := range []string{"level_1", "level_2", "level_3"} {
		names = append(names, level+".pre_conv1.weight", level+".pre_conv2.weight", level+".deconv_weight")
	}
	for conv, modules := range map[string][]string{".conv_alignment": {"IPA_FP", "IPA_d1", "IPA_d2", "IPA_d3"}, ".conv11": plainLayers} {
		for _, module := range modules {
			names = append(names, module+conv+".weight", module+conv+".bias", module+".LN_1.weight", module+".LN_1.bias")
		}
	}
	return names
}
