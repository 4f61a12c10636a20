// Prints the places where a fault can be seeded in a Go module, going by go/types alone.
package main

import (
	"encoding/json"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

type site struct {
	Kind   string `json:"kind"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Name   string `json:"name"`
	End    int    `json:"end,omitempty"`
	Text   string `json:"text,omitempty"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	root := os.Args[1]
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}", "./...")
	list.Dir = root
	exports, folders := map[string]string{}, []string{}
	for _, row := range strings.Split(strings.TrimSpace(string(must(list.Output()))), "\n") {
		fields := strings.Split(row, "\t")
		exports[fields[0]] = fields[1]
		if strings.HasPrefix(fields[2], root) && !strings.Contains(fields[2], "vendor") {
			folders = append(folders, fields[2])
		}
	}
	files := token.NewFileSet()
	config := types.Config{Importer: importer.ForCompiler(files, "gc", func(name string) (io.ReadCloser, error) {
		return os.Open(exports[name])
	})}
	var sites []site
	add := func(kind string, at token.Pos, name string, end token.Pos, text string) {
		place := files.Position(at)
		relative := filepath.ToSlash(must(filepath.Rel(root, place.Filename)))
		sites = append(sites, site{kind, relative, place.Line, place.Column - 1, name, max(0, files.Position(end).Column-1), text})
	}
	for _, folder := range folders {
		var trees []*ast.File
		for _, name := range must(build.ImportDir(folder, 0)).GoFiles {
			trees = append(trees, must(parser.ParseFile(files, filepath.Join(folder, name), nil, 0)))
		}
		info := &types.Info{Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}
		must(config.Check(folder, files, trees, info))
		selected := map[*ast.Ident]bool{}
		for _, tree := range trees {
			ast.Inspect(tree, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.ImportSpec:
					name := path.Base(strings.Trim(node.Path.Value, `"`))
					add("import", node.Path.End()-1-token.Pos(len(name)), name, token.NoPos, "")
				case *ast.SelectorExpr:
					selected[node.Sel] = true
					if selection := info.Selections[node]; selection == nil {
						add("module member", node.Sel.Pos(), node.Sel.Name, token.NoPos, "")
					} else if selection.Kind() == types.MethodVal {
						add("method", node.Sel.Pos(), node.Sel.Name, token.NoPos, "")
					}
				case *ast.Ident:
					if info.Uses[node] != nil && !selected[node] {
						add("name", node.Pos(), node.Name, token.NoPos, "")
					}
				case *ast.CallExpr:
					callee := info.Types[node.Fun]
					signature, isFunction := callee.Type.(*types.Signature)
					if isFunction && callee.IsValue() && !signature.Variadic() && files.Position(node.Lparen).Line == files.Position(node.Rparen).Line {
						count := signature.Params().Len()
						add("argument", node.Lparen, "", node.Rparen+1, "(nil"+strings.Repeat(", nil", count)+")")
						if count > 0 {
							add("argument", node.Lparen, "", node.Rparen+1, "()")
						}
					}
				}
				return true
			})
		}
	}
	must(0, json.NewEncoder(os.Stdout).Encode(sites))
}
