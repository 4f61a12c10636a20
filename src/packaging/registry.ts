import { parse } from "jsonc-parser";
import { parseToml, tableOf, textOf } from "../base/tables.ts";
import { type Ecosystem, TASK, captured } from "./ecosystem.ts";
import { npm } from "./npm.ts";
import { python } from "./python.ts";

const go: Ecosystem = {
  manifest: /^go\.mod$/,
  read(manifest) {
    const [name] = captured(manifest.text, /^module\s+"?([^\s"]+)/gm);
    return {
      name,
      requires: captured(manifest.text, /^(?:require)?[ \t]+(\S+) v\S+[ \t]*$/gm),
      entries: name ? [{ kind: "api", path: manifest.resolve(name, ".go"), alias: name }] : [],
      commands: ["build", "test", "vet"].map((verb) => ["go", verb, "./..."]),
    };
  },
};

const cargo: Ecosystem = {
  manifest: /^Cargo\.toml$/,
  read(manifest) {
    const fields = tableOf(parseToml(manifest.text));
    const name = textOf(tableOf(fields.package).name);
    return {
      name,
      requires: Object.entries(tableOf(fields.dependencies)).map(
        ([key, value]) => textOf(tableOf(value).package) ?? key,
      ),
      entries: [
        { kind: "api", path: manifest.find(textOf(tableOf(fields.lib).path) ?? "src/lib.rs"), alias: name },
      ],
      commands: ["build", "test"].map((verb) => [
        "cargo",
        verb,
        ...(fields.workspace ? ["--workspace"] : []),
      ]),
    };
  },
};

const maven: Ecosystem = {
  manifest: /^pom\.xml$/,
  read(manifest) {
    const text = manifest.text.replace(
      /<!--[^]*?-->|<(parent|dependencyManagement|build|profiles)>[^]*?<\/\1>/g,
      "",
    );
    const artifact = /<artifactId>\s*([^<\s]+)/g;
    const lists = /<dependencies>([^]*?)<\/dependencies>/g;
    return {
      name: captured(text.replace(lists, ""), artifact)[0],
      requires: captured(captured(text, lists).join(), artifact),
      commands: ["package", "test"].map((phase) => [manifest.has("mvnw") ? "./mvnw" : "mvn", phase]),
    };
  },
};

const gradle: Ecosystem = {
  manifest: /^(?:build|settings)\.gradle(?:\.kts)?$/,
  read: (manifest) => ({
    name: captured(manifest.text, /rootProject\.name\s*=\s*["']([^"']+)/g)[0],
    requires: captured(manifest.text, /\bproject\(\s*["'](?:[^"']*:)?([^"':]+)["']/g),
    commands:
      manifest.hasAbove("gradlew") && !manifest.has("gradlew")
        ? []
        : ["build", "test"].map((task) => [manifest.has("gradlew") ? "./gradlew" : "gradle", task]),
  }),
};

const dotnet: Ecosystem = {
  manifest: /\.(?:[cf]sproj|slnx?)$/,
  read(manifest) {
    const isSolution = !manifest.name.endsWith("proj");
    const isTested = isSolution || /Test\.Sdk|xunit|nunit|MSTest/i.test(manifest.text);
    return {
      isOnlyTasks: isSolution,
      name: isSolution ? undefined : manifest.name.replace(/\.\w+$/, ""),
      requires: captured(manifest.text, /<ProjectReference\s+Include="(?:[^"]*[\\/])?([^"\\/]+)\.\w+proj"/g),
      entries: isSolution ? [] : [{ kind: "program", path: manifest.find("Program.cs") }],
      commands: ["build", ...(isTested ? ["test"] : [])].map((verb) => ["dotnet", verb, manifest.name]),
    };
  },
};

const composer: Ecosystem = {
  manifest: /^composer\.json$/,
  withoutMain: "php",
  read(manifest) {
    const fields = tableOf(parse(manifest.text));
    const tasks = Object.keys(tableOf(fields.scripts)).filter((task) => TASK.test(task));
    const hasUnit =
      !tasks.includes("test") && ["phpunit.xml", "phpunit.xml.dist"].some((name) => manifest.has(name));
    return {
      name: textOf(fields.name),
      requires: Object.keys(tableOf(fields.require)),
      entries: [{ kind: "program", path: manifest.find("public/index.php") }],
      commands: [
        ...tasks.map((task) => ["composer", "run", task]),
        ...(hasUnit ? [["vendor/bin/phpunit"]] : []),
      ],
    };
  },
};

const bundler: Ecosystem = {
  manifest: /^Gemfile$|\.gemspec$/,
  withoutMain: "ruby",
  read(manifest) {
    const name = manifest.name === "Gemfile" ? undefined : manifest.name.replace(/\.\w+$/, "");
    return {
      name,
      requires: captured(manifest.text, /(?:^\s*gem|\.add_(?:runtime_)?dependency)[ (]+["']([^"']+)/gm),
      entries: [
        name
          ? { kind: "api", path: manifest.find(`lib/${name}.rb`), alias: name }
          : { kind: "program", path: manifest.find("config.ru") },
      ],
      commands: [
        ...(manifest.has(".rspec") ? [["bundle", "exec", "rspec"]] : []),
        ...(manifest.has("Rakefile") && manifest.has("test") ? [["bundle", "exec", "rake", "test"]] : []),
      ],
    };
  },
};

const cmake: Ecosystem = {
  manifest: /^CMakeLists\.txt$/,
  read({ text }) {
    const [name] = captured(text, /^\s*project\s*\(\s*"?([\w.-]+)/gim);
    const tests = /^\s*(?:enable_testing|include\s*\(\s*CTest)/im.test(text)
      ? [["ctest", "--test-dir", "build"]]
      : [];
    return name
      ? { name, commands: [["cmake", "-B", "build"], ["cmake", "--build", "build"], ...tests] }
      : { isOnlyTasks: true };
  },
};

function taskRunner(program: string, manifest: RegExp): Ecosystem {
  return {
    manifest,
    read: ({ text }) => ({
      isOnlyTasks: true,
      commands: captured(text, /^([\w-]+) *:(?!=)/gm).flatMap((task) =>
        task === "all" || TASK.test(task) ? [[program, task]] : [],
      ),
    }),
  };
}

export const ECOSYSTEMS: readonly Ecosystem[] = [
  python,
  go,
  cargo,
  maven,
  gradle,
  dotnet,
  composer,
  bundler,
  npm,
  cmake,
  taskRunner("make", /^(?:GNUm|[Mm])akefile$/),
  taskRunner("just", /^[Jj]ustfile$/),
];
