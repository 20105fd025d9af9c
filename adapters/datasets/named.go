package datasets

import (
	"embed"
	"path"

	"github.com/percept-vision/percept/core/experiment"
)

// named is a data set that is known by name.
type named struct {
	name string
	// about has no pictures.
	about   experiment.Data
	classes []string
	// mirrors are tried in order. They and the folder's name are torchvision's.
	mirrors     []string
	torchvision string
	// digests holds the SHA-256 of each split's unzipped images and labels.
	digests map[split][2]string
}

var published = []named{
	{
		name:        "mnist",
		about:       experiment.Data{Name: "MNIST", Mean: 0.1307, Deviation: 0.3081, MNIST: true},
		mirrors:     []string{"https://ossci-datasets.s3.amazonaws.com/mnist/", "http://yann.lecun.com/exdb/mnist/"},
		torchvision: "MNIST",
		digests: map[split][2]string{
			train: {"ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db", "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5"},
			test:  {"0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7", "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2"},
		},
	},
	{
		name:        "fashion-mnist",
		about:       experiment.Data{Name: "Fashion-MNIST", Mean: 0.2910, Deviation: 0.3126, Fashion: true},
		classes:     []string{"T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"},
		mirrors:     []string{"http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/"},
		torchvision: "FashionMNIST",
		digests: map[split][2]string{
			train: {"c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888", "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9"},
			test:  {"5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b", "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34"},
		},
	},
}

const sampleName = "mnist-sample"

//go:embed sample/*.gz
var sampleFiles embed.FS

// Names lists the data sets that are known by name.
func Names() []string {
	names := []string{sampleName}
	for _, known := range published {
		names = append(names, known.name)
	}
	return names
}

func sample() named {
	about := published[0].about
	about.Name = "MNIST sample"
	return named{about: about}
}

func readSample(part split, kind content) (idxFile, error) {
	file, err := sampleFiles.Open(path.Join("sample", publishedName(part, kind)))
	if err != nil {
		return idxFile{}, err
	}
	defer file.Close()
	parsed, err := parseIDX(file, kind)
	parsed.path = sampleName
	return parsed, err
}

func (n named) digest(part split, kind content) string {
	if kind == images {
		return n.digests[part][0]
	}
	return n.digests[part][1]
}

// publishedSizes holds for MNIST and for Fashion-MNIST.
var publishedSizes = map[split]int{train: 60_000, test: 10_000}
