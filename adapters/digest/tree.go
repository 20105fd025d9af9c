package digest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// deepest ends a walk through links that lead back up.
const deepest = 16

// Tree is File for a file. For a folder it covers the names and contents of all below it that is not hidden.
func Tree(ctx context.Context, root string) (string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return File(root)
	}
	sum := sha256.New()
	err := addFolder(ctx, sum, root, ".")
	return hex.EncodeToString(sum.Sum(nil)), err
}

func addFolder(ctx context.Context, sum hash.Hash, root, folder string) error {
	if strings.Count(folder, "/") > deepest {
		return fmt.Errorf("%q has folders more than %d deep", root, deepest)
	}
	entries, err := os.ReadDir(filepath.Join(root, folder))
	for i := 0; i < len(entries) && err == nil; i++ {
		name := path.Join(folder, entries[i].Name())
		info, absent := os.Stat(filepath.Join(root, name))
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case absent != nil || strings.HasPrefix(entries[i].Name(), "."):
		case info.IsDir():
			err = addFolder(ctx, sum, root, name)
		case info.Mode().IsRegular():
			var content string
			content, err = File(filepath.Join(root, name))
			fmt.Fprintf(sum, "%s %q\n", content, name)
		}
	}
	return err
}
