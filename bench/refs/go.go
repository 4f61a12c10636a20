// Prints every call and every use of a method or field below a folder, with the declaration that go/types gives it.
// It checks the files of this platform without cgo. What rests on a missing library has no verdict. Conversions are no calls.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
)

type target struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

type use struct {
	target
	Start   int      `json:"start"`
	IsCall  bool     `json:"isCall"`
	Member  string   `json:"member,omitempty"`
	Verdict string   `json:"verdict"`
	Targets []target `json:"targets"`
}

type checker struct {
	root     string
	files    *token.FileSet
	packages map[string]*types.Package
	// The folder of each module in the checkout, by its path.
	modules map[string]string
	uses    []use
}

func main() {
	build.Default.CgoEnabled = false
	c := checker{root: os.Args[1], files: token.NewFileSet(), packages: map[string]*types.Package{}, modules: map[string]string{}}
	var folders []string
	err := filepath.WalkDir(c.root, func(directory string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		// `builtin` is documentation, and the others are no part of the module.
		if path, _ := c.relative(directory); path == "builtin" || regexp.MustCompile(`^([_.]|vendor$|testdata$)`).MatchString(entry.Name()) {
			return fs.SkipDir
		}
		manifest, _ := os.ReadFile(filepath.Join(directory, "go.mod"))
		if module := regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`).FindSubmatch(manifest); module != nil {
			c.modules[string(module[1])] = directory
		}
		folders = append(folders, directory)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, folder := range folders {
		found, _ := build.ImportDir(folder, 0)
		// With its tests a package is checked afresh, and its external tests import that form.
		plain := c.load(folder)
		if len(found.TestGoFiles) > 0 {
			c.packages[folder] = c.check(folder, slices.Concat(found.GoFiles, found.TestGoFiles), found.TestGoFiles)
		}
		c.check(folder, found.XTestGoFiles, found.XTestGoFiles)
		c.packages[folder] = plain
	}
	if err := json.NewEncoder(os.Stdout).Encode(c.uses); err != nil {
		log.Fatal(err)
	}
}

// Import checks a package of the checkout, or takes one from GOROOT.
func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	var candidates []string
	for module, folder := range c.modules {
		if rest, ok := strings.CutPrefix(path+"/", module+"/"); ok || module == "std" {
			candidates = append(candidates, filepath.Join(folder, rest))
		}
	}
	library := filepath.Join(build.Default.GOROOT, "src")
	for _, base := range []string{filepath.Join(c.root, "vendor"), library, filepath.Join(library, "vendor")} {
		candidates = append(candidates, filepath.Join(base, path))
	}
	for _, folder := range candidates {
		if found := c.load(folder); found != nil {
			return found, nil
		}
	}
	return nil, fs.ErrNotExist
}

func (c *checker) load(folder string) *types.Package {
	if _, known := c.packages[folder]; !known {
		c.packages[folder] = nil
		found, _ := build.ImportDir(folder, 0)
		c.packages[folder] = c.check(folder, found.GoFiles, found.GoFiles)
	}
	return c.packages[folder]
}

// check takes the files called `names` as one package, and records the uses in those that are `wanted`.
func (c *checker) check(folder string, names, wanted []string) *types.Package {
	if len(names) == 0 {
		return nil
	}
	var files []*ast.File
	for _, name := range names {
		file, _ := parser.ParseFile(c.files, filepath.Join(folder, name), nil, parser.SkipObjectResolution)
		files = append(files, file)
	}
	path, inCorpus := c.relative(folder)
	inCorpus = inCorpus && !strings.HasPrefix(path, "vendor/")
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: c, IgnoreFuncBodies: !inCorpus, Error: func(error) {}}
	checked, _ := config.Check(folder, c.files, files, info)
	for index, file := range files {
		if inCorpus && slices.Contains(wanted, names[index]) {
			c.addUses(file, info)
		}
	}
	return checked
}

func (c *checker) addUses(file *ast.File, info *types.Info) {
	source := c.files.File(file.Pos())
	text, err := os.ReadFile(source.Name())
	if err != nil {
		log.Fatal(err)
	}
	utf16Offsets := make([]int, len(text))
	length := 0
	for offset, character := range string(text) {
		utf16Offsets[offset] = length
		length += utf16.RuneLen(character)
	}
	called := map[*ast.Ident]bool{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			name := calledName(node.Fun, info)
			_, isConversion := info.Uses[name].(*types.TypeName)
			called[name] = !isConversion
		case *ast.Ident:
			if member := memberKind(info.Uses[node]); called[node] || member != "" {
				site, _ := c.locate(node.Pos(), node.Name)
				verdict, targets := c.judge(info.Uses[node])
				c.uses = append(c.uses, use{site, utf16Offsets[source.Offset(node.Pos())], called[node], member, verdict, targets})
			}
		}
		return true
	})
}

func memberKind(object types.Object) string {
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		return "method"
	}
	if variable, ok := object.(*types.Var); ok && variable.IsField() {
		return "field"
	}
	return ""
}

func calledName(callee ast.Expr, info *types.Info) *ast.Ident {
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexListExpr:
		return calledName(callee.X, info)
	case *ast.IndexExpr:
		// `f[T]()` calls `f`, but `table[i]()` does not call `table`.
		name := calledName(callee.X, info)
		if _, isGeneric := info.Uses[name].(*types.Func); isGeneric {
			return name
		}
	}
	return nil
}

func (c *checker) judge(object types.Object) (string, []target) {
	// The corpus declares the functions of `unsafe`, but the checker takes them as built in.
	if object == nil || object.Pkg() == types.Unsafe {
		return "unknown", []target{}
	}
	declaration, inCorpus := c.locate(object.Pos(), object.Name())
	if !inCorpus {
		return "external", []target{}
	}
	if variable, ok := object.(*types.Var); ok && !variable.IsField() && variable.Parent() != variable.Pkg().Scope() {
		return "local", []target{}
	}
	return "project", []target{declaration}
}

func (c *checker) locate(at token.Pos, name string) (target, bool) {
	position := c.files.PositionFor(at, false)
	path, inCorpus := c.relative(position.Filename)
	return target{path, position.Line, name}, inCorpus
}

func (c *checker) relative(file string) (string, bool) {
	path, err := filepath.Rel(c.root, file)
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}
