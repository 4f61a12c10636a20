import fc from "fast-check";
import { expect, test } from "vitest";
import { trimProse } from "../../src/proxy/prose.ts";
import { countTokens } from "./support.ts";

const trim = (text, names = []) => trimProse(text, countTokens, new Set(names));

test.each([
  ["Make sure the branch exists.", "Make sure branch exists."],
  ["Return the messages: all, not just new ones", "Return messages: all, not just new ones"],
  ["ID of the text", "ID of text"],
  ["Enable the just-in-time compiler", "Enable just-in-time compiler"],
  ["Read the key from the .env file", "Read key from the .env file"],
  ["The call might fail, and you must not retry the call.", "call might fail, and you must not retry call."],
  ["maxResults limits the output.", "maxResults limits output."],
  ["The maxResults of the query", "maxResults of query"],
  ["Please provide a valid path. Thank you!", "provide valid path."],
  ["This tool allows you to search the web.", "search web."],
  ["This tool simply returns the weather.", "returns weather."],
  ["Use this tool when the user asks.", "Use when user asks."],
  ["Please note that the list is really useful for paging.", "list is useful for paging."],
  ["Don't send the user's name or 'the end' to the log.", "Don't send user's name or 'the end' to log."],
  ['Print "please read the manual" in the log', 'Print "please read the manual" in log'],
  ["Run `cat a file` in the shell", "Run `cat a file` in shell"],
  [
    "Run the code:\n```\nlet the = a thing\n```\nin the shell",
    "Run code:\n```\nlet the = a thing\n```\nin shell",
  ],
  ["Open https://x.test/the/a?an=the in the tab", "Open https://x.test/the/a?an=the in tab"],
  ["Open the file.\r\n\r\n  - Close the file.  ", "Open file.\r\n\r\n  - Close file.  "],
  ["Read the file. Envía a todos el mensaje.", "Read file. Envía a todos el mensaje."],
])("%j becomes %j", (text, trimmed) => expect(trim(text)).toBe(trimmed));

test.each([
  "Returns a few lines, a little later, for a number of files",
  "Runs once a night, and one at a time",
  "Returns the most recent, in the order given",
  "Add a and b",
  "Divide b by a modulus that you choose",
  "True if a exceeds 10",
  "Set a to 5 if option a applies",
  "A record for this domain",
  "Choose plan A when you can",
  "Find hotels in The Hague",
  "The Hague is where you are",
  "Strips stop words: the, a, an",
  "Removes each word the user lists",
  "It is not simply slow, and not very useful for this",
  "Skips very large files that are basically empty",
  "Checks that this space is simply connected",
  "Name of key to press or a character to generate",
  "Essentially, this undoes it",
  "This tool is destructive.",
  "You can maybe retry, and it might work; you should not.",
  "SELECT a FROM t JOIN an ON x",
  "Query, e.g. find the red car",
  "Example:\nplease open the door\n",
  "Run:\n    echo the end",
  "Call greet(the name, a value) with {the key: [a thing]}",
  "Match /in the end/i with this",
  "Open C:\\Docs\\All the Files\\x or /srv/all the files/x.txt",
  "Say “close the door” or ‘open the door’ with this",
  'One " hides the rest',
  "Envia a mensagem",
  "Use a ferramenta",
  "Sendet Nachricht an Benutzer",
  "Il a ouvert un fichier",
  "Megnyitja a mappa tartalmát",
  "读取 the file 的内容",
])("%j stays", (text) => expect(trim(text)).toBe(text));

test("a parameter's name is not an article", () => {
  expect(trim("Returns a rounded down", ["a"])).toBe("Returns a rounded down");
});

test("a rewrite that saves no token is not made", () => {
  expect(trimProse("Read the file", () => 3, new Set())).toBe("Read the file");
});

const PROTECTED = ["not", "never", "just", "only", "might", "must", "can", "ID", "maxResults", "3.5", "é"];
const LITERALS = ["`the a`", '"please do the"', "a/the/b", "https://a.test/the", "f(the x)"];
const OTHERS =
  "the The a A an please Please simply very useful This tool Use this to returns file of . , Thanks. \n";
const texts = (extra = []) =>
  fc
    .array(fc.constantFrom(...PROTECTED, ...LITERALS, ...OTHERS.split(" "), ...OTHERS.split(" "), ...extra), {
      maxLength: 25,
      size: "max",
    })
    .map((words) => words.join(" "));

test("trimming twice equals trimming once, and never costs tokens", () => {
  let changes = 0;
  const property = fc.property(texts(["'", '"', "`", "(", "{", "e.g.", "   "]), (text) => {
    const trimmed = trim(text);
    expect(trim(trimmed)).toBe(trimmed);
    if (trimmed === text) return;
    changes++;
    expect(countTokens(trimmed)).toBeLessThan(countTokens(text));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  expect(changes).toBeGreaterThan(200);
});

test("negations, modals, names, numbers and literal text all survive", () => {
  const property = fc.property(texts(), (text) => {
    const trimmed = trim(text);
    for (const kept of [...PROTECTED, ...LITERALS])
      expect(trimmed.split(kept).length).toBe(text.split(kept).length);
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});
