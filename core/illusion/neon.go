package illusion

import "fmt"

// The authors' expected surfaces are centred on the pixel below and to the right of the middle.
const surfaceShift = 0.5

func ehrensteinStimuli() (all []Stimulus) {
	const reach, thin = 352, 1.4
	for _, c := range []struct {
		size, pattern, saturation string
		radius, halfWidth         float64
		red                       rgb
	}{
		{"small", "unionjack", "0p8", 96, 6.5, rgb{107, 8, 8}},
		{"large", "unionjack", "0p8", 288, 8.5, rgb{107, 8, 8}},
		{"small", "cross", "0p7", 96, 10.5, rgb{98, 11, 11}},
		{"large", "cross", "0p7", 288, 12.5, rgb{98, 11, 11}},
	} {
		diagonals := c.pattern == "unionjack"
		frame, middle := layer{bars(reach, c.halfWidth, diagonals), black}, layer{bars(c.radius, c.halfWidth, diagonals), c.red}
		group := []Stimulus{
			{Name: "connected", Role: Illusion, scene: scene{frame, middle}},
			{Name: "disconnected", Role: Control, scene: scene{{bars(reach, thin, diagonals), black}, middle}},
			{Name: "uniform", Role: Positive, scene: scene{frame, {discs(0, c.radius), c.red}}},
		}
		for i := range group {
			s := &group[i]
			s.Name = fmt.Sprintf("fillingin%03d_%s_%s_lumi0p3_sat%s_%s", len(all)+i+1, c.size, c.pattern, c.saturation, s.Name)
			s.Family, s.Configuration = Ehrenstein, c.size+"-"+c.pattern
			s.surface = func(x, y float64) bool {
				x, y = x-surfaceShift, y-surfaceShift
				return x*x+y*y < c.radius*c.radius
			}
		}
		all = append(all, related(group, 1, 2)...)
	}
	return all
}

func varinStimuli() []Stimulus {
	const half, radius = 192, 96
	red := rgb{64, 27, 27}
	dark, quarters, sheet := layer{discs(half, radius), rgb{15, 15, 15}}, layer{square(half).and(discs(half, radius)), red}, layer{square(half), red}
	group := []Stimulus{
		{Name: "IllusSurf", Role: Illusion, scene: scene{dark, quarters}},
		{Name: "innerKanizsa", Role: Control, scene: scene{quarters}},
		{Name: "Kanizsa", Role: ExtraControl, scene: scene{dark, {square(half), grey}}},
		{Name: "Disk", Role: ExtraControl, scene: scene{dark}},
		{Name: "realSurf", Role: Positive, scene: scene{dark, sheet}},
		{Name: "realRect", Role: ExtraPositive, scene: scene{sheet}},
	}
	expected := square(half + surfaceShift)
	for i := range group {
		s := &group[i]
		s.Name = fmt.Sprintf("neonVarinImg%03d_%s_alpha_0p7_sat_0p3_bgray", i+1, s.Name)
		s.Family, s.Configuration = Varin, Varin
		s.surface = func(x, y float64) bool { return expected(x-surfaceShift, y-surfaceShift) }
	}
	return related(group, 1, 4)
}
