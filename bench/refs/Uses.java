// Prints every use of a method or field below a folder, with the declaration that javac gives it.
// Libraries are not on the class path, so what depends on one has no verdict and is left out.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import javax.lang.model.element.*;
import javax.tools.*;

public class Uses {
  record Use(String place, boolean isCall, Element element) {}

  static final Map<Element, String> declarations = new HashMap<>();
  static final List<Use> uses = new ArrayList<>();

  public static void main(String[] arguments) throws Exception {
    Path root = Path.of(arguments[0]).toAbsolutePath();
    List<Path> paths =
        Files.walk(root).filter(path -> path.toString().matches(".*(?<!-info)\\.java")).sorted().toList();
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    List<String> options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "1000000");
    JavacTask task =
        (JavacTask) compiler.getTask(null, files, problem -> {}, options, null, files.getJavaFileObjectsFromPaths(paths));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    for (CompilationUnitTree unit : units) new Scanner(Trees.instance(task), root, unit).scan(unit, null);

    StringJoiner json = new StringJoiner(",", "[", "]");
    for (Use use : uses) {
      String target = declarations.get(use.element);
      // What the compiler adds, such as an enum's `values`, is declared nowhere.
      String verdict = target != null ? "project" : "external";
      String member = use.element.getKind() == ElementKind.METHOD ? "method" : "field";
      json.add("{%s,\"isCall\":%b,\"member\":\"%s\",\"verdict\":\"%s\",\"targets\":[%s]}"
          .formatted(use.place, use.isCall, member, verdict, target == null ? "" : target));
    }
    System.out.write(json.toString().getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  static class Scanner extends TreePathScanner<Void, Void> {
    final Trees trees;
    final CompilationUnitTree unit;
    final String path;
    final String text;

    Scanner(Trees trees, Path root, CompilationUnitTree unit) throws Exception {
      this.trees = trees;
      this.unit = unit;
      path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
      text = unit.getSourceFile().getCharContent(true).toString();
    }

    String place(long start, Name name) {
      return "\"path\":\"%s\",\"start\":%d,\"line\":%d,\"name\":\"%s\""
          .formatted(path, start, unit.getLineMap().getLineNumber(start), name);
    }

    void declare(Tree tree, Name name) {
      long start = trees.getSourcePositions().getStartPosition(unit, tree);
      Element element = trees.getElement(getCurrentPath());
      if (start < 0 || element == null) return;
      declarations.put(element, "{" + place(start, name) + "}");
      if (element.getEnclosingElement() instanceof TypeElement type && element.getKind().isField())
        for (RecordComponentElement component : type.getRecordComponents())
          if (component.getSimpleName().equals(name))
            declarations.putIfAbsent(component.getAccessor(), declarations.get(element));
    }

    void use(Tree tree, Name name) {
      int start = (int) trees.getSourcePositions().getEndPosition(unit, tree) - name.length();
      Element element = trees.getElement(getCurrentPath());
      if (element == null || !text.startsWith(name.toString(), start)) return;
      if (element.getKind() != ElementKind.METHOD && !element.getKind().isField()) return;
      if (name.toString().matches("this|super|class")) return;
      boolean isCall =
          getCurrentPath().getParentPath().getLeaf() instanceof MethodInvocationTree call && call.getMethodSelect() == tree;
      if (!isCall || !hasUnknownArgument()) uses.add(new Use(place(start, name), isCall, element));
    }

    /** With an argument of unknown type, javac's choice among overloads is a guess. */
    boolean hasUnknownArgument() {
      TreePath call = getCurrentPath().getParentPath();
      for (Tree argument : ((MethodInvocationTree) call.getLeaf()).getArguments()) {
        var type = trees.getTypeMirror(new TreePath(call, argument));
        if (type == null || type.getKind() == javax.lang.model.type.TypeKind.ERROR) return true;
      }
      return false;
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
      declare(tree, tree.getName());
      return super.visitMethod(tree, none);
    }

    @Override public Void visitVariable(VariableTree tree, Void none) {
      declare(tree, tree.getName());
      return super.visitVariable(tree, none);
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
      use(tree, tree.getName());
      return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
      use(tree, tree.getIdentifier());
      return super.visitMemberSelect(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
      use(tree, tree.getName());
      return super.visitMemberReference(tree, none);
    }
  }
}
