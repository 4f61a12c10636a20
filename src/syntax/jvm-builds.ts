// What a Maven or Gradle project has besides the sources of one language.
import { ancestorsOf, childPath } from "../base/paths.ts";
import { escapeRegExp } from "../base/text.ts";
import type { CheckedProject, Miss } from "../model/checks.ts";

const BUILD_FILES = ["pom.xml", "build.gradle", "build.gradle.kts"];
const PROSE =
  /<!--[^]*?-->|<(description|name|url)>[^]*?<\/\1>|^\s*(?:\/\/|description\b).*|.*(?:generated\/ksp\/|java-templates|[eE]xclude|\bclasspath\b|\bapply\W+false).*/gm;
const PROCESSORS =
  /(?:[aA]nnotationProcessor|\bkapt|\bksp)(?!\w*Version)\w*"?[ (,].*|<annotationProcessor>.*/g;
const PROCESSOR_PATHS = /<annotationProcessorPaths\b[^/>]*>[^]*?<\/annotationProcessorPaths>/g;
/** These declare no type that code would name. */
const PLAIN_PROCESSORS =
  /lombok|jmh|auto.?service|incap|error.?prone|nullaway|byte-?buddy|configuration-processor/i;
const PARSER_GENERATORS = /antlr|javacc|jjtree|jflex/i;
const PART_OF_A_PARSER =
  /Lexer|Pars|Visitor|Listener|Token|Scanner|Constants|Stream|Provider|Node|State|^AST/;
const GENERATORS =
  /protobuf(?:-maven|[.-]gradle|\s*\{|["')]+$)|protoc\b|\bwire\b|avro|thrift|jooq|openapi|swagger-codegen|jaxb2|xjc|wsdl|modello|sqldelight|apollo/im;
const GENERATED_FOLDER = /generated-?\/?s|\bsrcDirs?\b.*(?:generat|build)/i;
const GENERATED_NAME =
  /^(?:R|BR|Build[CK]onfig|Res|Manifest|Q\p{Lu}\w+)$|^(?:Dagger|Hilt_|Immutable|AutoValue_)|(?:Binding|Directions|Args|JsonAdapter|Kt)$|\p{Ll}_(?:\p{Lu}|$)/u;
const OTHER_SOURCES = /\.(?:java|kts?|groovy|scala)$/;
const GENERATOR_INPUTS =
  /\.(?:proto|sq|g4|jjt?|j?flex|avsc|avdl|thrift|xsd|wsdl|aidl|graphqls?|template|ftl|vm|in)$/;

/** Why a top-level name may exist, which no source of the file's own language declares. */
export function excuseOnJvm(
  { name, path, searched = [], isSlip }: Miss,
  project: CheckedProject,
): string | undefined {
  const declares = new RegExp(
    `\\b(?:class|interface|enum|record|object|trait)\\s+${escapeRegExp(name)}\\b|JvmName\\("${escapeRegExp(name)}"`,
  );
  const extension = path.slice(path.lastIndexOf("."));
  const other = project
    .filesMentioning(name)
    .find((each) =>
      OTHER_SOURCES.test(each)
        ? (!each.endsWith(extension) || project.outline(each)?.module.isDynamic) &&
          declares.test(project.text(each) ?? "")
        : GENERATOR_INPUTS.test(each),
    );
  if (other) return `${other} may declare it`;
  const isPackage = (each: string): boolean =>
    project.outline(each)?.module.packageName?.split(".").includes(name) === true;
  if (project.filesMentioning(name).some(isPackage)) return "it may be a package";
  if (isSlip) return undefined;
  if (GENERATED_NAME.test(name)) return "it may be generated";
  // Generated code joins a package in the module of one of that package's files.
  const folders = new Set([path, ...searched].flatMap((each) => ancestorsOf(each)));
  const generating = [...folders]
    .flatMap((folder) => BUILD_FILES.map((each) => childPath(folder, each)))
    .find((build) => mayGenerate(project.text(build)?.replace(PROSE, "") ?? "", name));
  return generating && `${generating} may generate it`;
}

function mayGenerate(build: string, name: string): boolean {
  const inMaven =
    build
      .match(PROCESSOR_PATHS)
      ?.join("")
      .match(/<artifactId>.*/g) ?? [];
  return (
    [...inMaven, ...(build.match(PROCESSORS) ?? [])].some((each) => !PLAIN_PROCESSORS.test(each)) ||
    GENERATORS.test(build) ||
    (PART_OF_A_PARSER.test(name) && PARSER_GENERATORS.test(build)) ||
    // A script that writes a source file itself, or has a class of constants written, spells out its name.
    (/\.writeText\(|build.?k?config\b/i.test(build) && build.includes(name)) ||
    (GENERATED_FOLDER.test(build) && !build.includes(".writeText("))
  );
}
