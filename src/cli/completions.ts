// The scripts hold every word, so pressing Tab starts no program. Whatever they do not know is a file name.
import type { Command, Option } from "commander";
import { defineProxyCommand } from "../proxy/options.ts";

interface Verb {
  readonly name: string;
  readonly summary: string;
  readonly options: readonly Option[];
  /** What its first argument may be. */
  readonly choices: readonly string[];
}

export function completionScript(program: Command, shell: "bash" | "zsh" | "fish"): string {
  const verbs = program.commands.map((listed): Verb => {
    const command = listed.name() === "proxy" ? defineProxyCommand() : listed;
    return {
      name: listed.name(),
      summary: listed.description().split(/[.:;](?: |$)/)[0] ?? "",
      options: command.createHelp().visibleOptions(command),
      choices: command.registeredArguments[0]?.argChoices ?? [],
    };
  });
  if (shell === "fish") return fishScript(verbs);
  const bridge =
    "(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\nautoload -Uz bashcompinit && bashcompinit\n";
  return (shell === "zsh" ? bridge : "") + bashScript(verbs);
}

function bashScript(verbs: readonly Verb[]): string {
  const offer = (words: readonly (string | undefined)[]): string => `offered="${words.join(" ")}" ;;`;
  const cases = verbs.flatMap(({ name, options, choices }) => [
    `    "${name} "*" -"*) ${offer(options.map(({ long }) => long))}`,
    ...options.flatMap(({ long, argChoices }) =>
      argChoices ? `    "${name} ${long} "*) ${offer(argChoices)}` : [],
    ),
    ...(choices.length > 0 ? [`    "${name} ${name} "*) ${offer(choices)}`] : []),
  ]);
  return `_pleat() {
  local typed="\${COMP_WORDS[COMP_CWORD]}" verb="\${COMP_WORDS[1]}" offered=""
  [ "$COMP_CWORD" = 1 ] && verb=""
  case "$verb \${COMP_WORDS[COMP_CWORD-1]} $typed" in
    " "*) ${offer([...verbs.map(({ name }) => name), "--help", "--version"])}
${cases.join("\n")}
  esac
  COMPREPLY=($(compgen -W "$offered" -- "$typed"))
}
complete -o default -F _pleat pleat`;
}

function fishScript(verbs: readonly Verb[]): string {
  const quoted = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
  const lines = verbs.flatMap(({ name, summary, options, choices }) => {
    const within = `-n 'test (commandline -opc)[2] = ${name} 2>/dev/null'`;
    return [
      `-n __fish_is_first_arg -f -a ${name} -d ${quoted(summary)}`,
      ...(choices.length > 0
        ? [`${within} -n '__fish_is_nth_token 2' -f -a ${quoted(choices.join(" "))}`]
        : []),
      ...options.map(({ long = "", short, required, argChoices, description }) =>
        [
          `${within} -l ${long.slice(2)}`,
          short && `-s ${short.slice(1)}`,
          argChoices ? `-x -a ${quoted(argChoices.join(" "))}` : required && "-r",
          `-d ${quoted(description)}`,
        ]
          .filter(Boolean)
          .join(" "),
      ),
    ];
  });
  return lines.map((line) => `complete -c pleat ${line}`).join("\n");
}
