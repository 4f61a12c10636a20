// Prints the definitions that go/ast finds in the files whose paths are on standard input, one a line.
package main

import (
	"bufio"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"strings"
)

type definition struct {
	Path      string `json:"path"`
	Name      string `json:"name"`
	StartLine int    `json:"startLine"`
	EndLine   int    `json:"endLine"`
	Kind      string `json:"kind"`
}

type collector struct {
	Definitions []definition `json:"definitions"`
	Invalid     []string     `json:"invalid"`
	files       *token.FileSet
	path        string
}

func main() {
	c := collector{Definitions: []definition{}, Invalid: []string{}, files: token.NewFileSet()}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		c.path = lines.Text()
		file, err := parser.ParseFile(c.files, filepath.Join(os.Args[1], c.path), nil, parser.SkipObjectResolution)
		if err != nil {
			c.Invalid = append(c.Invalid, c.path)
			continue
		}
		c.addFile(file)
	}
	if err := json.NewEncoder(os.Stdout).Encode(c); err != nil {
		log.Fatal(err)
	}
}

func (c *collector) add(name string, node ast.Node, kind string) {
	// Lines are those of the file itself, whatever a line directive says.
	start, end := c.files.PositionFor(node.Pos(), false), c.files.PositionFor(node.End(), false)
	c.Definitions = append(c.Definitions, definition{c.path, name, start.Line, end.Line, kind})
}

// A blank variable, constant or field defines nothing.
func (c *collector) addNames(names []*ast.Ident, node ast.Node, kind string) {
	for _, name := range names {
		if name.Name != "_" {
			c.add(name.Name, node, kind)
		}
	}
}

func (c *collector) addFile(file *ast.File) {
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			c.add(declaration.Name.Name, declaration, "func")
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok {
					c.addNames(value.Names, extent(declaration, spec), declaration.Tok.String())
					c.addFields(value.Type)
				}
			}
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.GenDecl:
			c.addTypes(node)
		case *ast.CallExpr:
			c.addSubtest(node)
		}
		return true
	})
}

func (c *collector) addTypes(declaration *ast.GenDecl) {
	for _, spec := range declaration.Specs {
		if spec, ok := spec.(*ast.TypeSpec); ok {
			c.add(spec.Name.Name, extent(declaration, spec), "type")
			c.addFields(spec.Type)
			if methods, ok := spec.Type.(*ast.InterfaceType); ok {
				for _, method := range methods.Methods.List {
					c.addNames(method.Names, method, "interface method")
				}
			}
		}
	}
}

// The fields of a struct in the stated type of a definition are definitions too.
func (c *collector) addFields(stated ast.Expr) {
	switch stated := stated.(type) {
	case *ast.StarExpr:
		c.addFields(stated.X)
	case *ast.ArrayType:
		c.addFields(stated.Elt)
	case *ast.MapType:
		c.addFields(stated.Value)
	case *ast.StructType:
		for _, field := range stated.Fields.List {
			if len(field.Names) == 0 {
				c.add(embeddedName(field.Type), field, "embedded field")
			}
			c.addNames(field.Names, field, "field")
			c.addFields(field.Type)
		}
	}
}

func (c *collector) addSubtest(call *ast.CallExpr) {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || method.Sel.Name != "Run" || len(call.Args) != 2 || !strings.HasSuffix(c.path, "_test.go") {
		return
	}
	if title, ok := call.Args[0].(*ast.BasicLit); ok && title.Kind == token.STRING && len(title.Value) > 2 {
		c.add(title.Value[1:len(title.Value)-1], call, "subtest")
	}
}

func extent(declaration *ast.GenDecl, spec ast.Spec) ast.Node {
	if declaration.Lparen.IsValid() {
		return spec
	}
	return declaration
}

func embeddedName(embedded ast.Expr) string {
	switch embedded := embedded.(type) {
	case *ast.StarExpr:
		return embeddedName(embedded.X)
	case *ast.IndexExpr:
		return embeddedName(embedded.X)
	case *ast.IndexListExpr:
		return embeddedName(embedded.X)
	case *ast.SelectorExpr:
		return embedded.Sel.Name
	case *ast.Ident:
		return embedded.Name
	}
	return ""
}
