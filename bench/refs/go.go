// Prints every call in a copy of Go's standard library, with the declaration that go/types gives it.
// It checks the files of this platform without cgo. Conversions are no calls.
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
	"unicode/utf16"
)

type target struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Name string `json:"name"`
}

type call struct {
	target
	Start   int      `json:"start"`
	Verdict string   `json:"verdict"`
	Targets []target `json:"targets"`
}

type checker struct {
	root     string
	files    *token.FileSet
	packages map[string]*types.Package
	calls    []call
}

func main() {
	build.Default.CgoEnabled = false
	c := checker{root: os.Args[1], files: token.NewFileSet(), packages: map[string]*types.Package{"unsafe": types.Unsafe}}
	err := filepath.WalkDir(c.root, func(directory string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		path, _ := c.relative(directory)
		// `builtin` is documentation, and a folder that starts with an underscore is no part of the module.
		if path == "builtin" || entry.Name()[0] == '_' {
			return fs.SkipDir
		}
		if found, _ := build.ImportDir(directory, 0); len(found.GoFiles) > 0 {
			_, err = c.Import(path)
		}
		return err
	})
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(c.calls)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// Import checks a package of the corpus, or takes one that the corpus leaves out from GOROOT.
func (c *checker) Import(path string) (*types.Package, error) {
	if known, ok := c.packages[path]; ok {
		return known, nil
	}
	library := filepath.Join(build.Default.GOROOT, "src")
	var found *build.Package
	var err error
	for _, base := range []string{c.root, library, filepath.Join(library, "vendor")} {
		if found, err = build.ImportDir(filepath.Join(base, path), 0); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(c.files, filepath.Join(found.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	_, inCorpus := c.relative(found.Dir)
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	config := types.Config{Importer: c, IgnoreFuncBodies: !inCorpus}
	if c.packages[path], err = config.Check(path, c.files, files, info); err != nil || !inCorpus {
		return c.packages[path], err
	}
	for _, file := range files {
		if err := c.addCalls(file, info); err != nil {
			return nil, err
		}
	}
	return c.packages[path], nil
}

func (c *checker) addCalls(file *ast.File, info *types.Info) error {
	source := c.files.File(file.Pos())
	text, err := os.ReadFile(source.Name())
	if err != nil {
		return err
	}
	utf16Offsets := make([]int, len(text))
	length := 0
	for offset, character := range string(text) {
		utf16Offsets[offset] = length
		length += utf16.RuneLen(character)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		if expression, ok := node.(*ast.CallExpr); ok {
			name := calledName(expression.Fun, info)
			if _, isConversion := info.Uses[name].(*types.TypeName); name != nil && !isConversion {
				site, _ := c.locate(name.Pos(), name.Name)
				verdict, targets := c.judge(info.Uses[name])
				c.calls = append(c.calls, call{site, utf16Offsets[source.Offset(name.Pos())], verdict, targets})
			}
		}
		return true
	})
	return nil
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
