import { expect, test } from "vitest";
import { createProject, failureOf } from "../support/project.ts";

const SUITE = `
  //- shop.py
  def connect(): return 1
  def other(): return 2
  //- tests/conftest.py
  import pytest
  from shop import connect
  @pytest.fixture
  def db(): return connect()
  @pytest.fixture(name="user")
  def make_user(db): return db
  //- tests/test_a.py
  import pytest
  def test_query(db, tmp_path):
      assert dict(db=db)["db"].db == f"{db}"
  def test_user(user): ...
  @pytest.mark.usefixtures("db")
  class TestMarked:
      def test_marked(self): ...
  @pytest.mark.parametrize("n, db", [(1, 2)])
  def test_given(n, db): assert db
  def helper(db): return db
  //- tests/test_b.py
  def test_apart(): ...
  //- elsewhere/test_c.py
  def test_out_of_reach(db): ...
`;

const rename = (target, value) => ({ patches: [{ action: "RENAME", target_node: target, value }] });
const names = (entries) => entries.map(({ name }) => name).sort();

test("a parameter that takes a fixture refers to it", async () => {
  const project = createProject(SUITE);
  const { references, tests } = await project.pleat.refs({ target: "db" });
  expect(names(references)).toEqual(["TestMarked.test_marked", "make_user", "test_query"]);
  expect(names(tests)).toEqual(["TestMarked.test_marked", "test_query", "test_user"]);
  project.commit();
  project.write({ "shop.py": project.read("shop.py").replace("1", "3") });
  const selected = JSON.stringify((await project.pleat.diff({})).tests);
  expect(selected).toContain("test_a.py");
  expect(selected).not.toContain("test_b.py");
  // A plug-in's fixture may ask for the project's.
  project.write({ "tests/test_b.py": "def test_apart(client): ...\n" });
  project.commit();
  project.write({ "shop.py": project.read("shop.py").replace("3", "4") });
  expect(JSON.stringify((await project.pleat.diff({})).tests)).toContain("test_b.py");
});

test("RENAME of a fixture renames the parameters that take it, and no others", async () => {
  const project = createProject(SUITE);
  const before = project.read("tests/test_a.py");
  expect((await failureOf(project.pleat.patch(rename("db", "tmp_path")))).message).toContain("is taken");
  await project.pleat.patch(rename("db", "store"));
  expect(project.read("tests/conftest.py")).toContain("def make_user(store): return store");
  expect(project.read("tests/test_a.py")).toBe(
    before
      .replace("(db, tmp", "(store, tmp")
      .replace('db=db)["db"].db == f"{db}"', 'db=store)["db"].db == f"{store}"')
      .replace('usefixtures("db")', 'usefixtures("store")'),
  );
  expect(project.read("elsewhere/test_c.py")).toContain("(db)");
});

test("fixtures that take each other's place are renamed together", async () => {
  const project = createProject(SUITE);
  project.write({
    "tests/test_b.py": "import pytest\n@pytest.fixture\ndef db(db): return db\ndef test_b(user, db): ...\n",
  });
  await project.pleat.patch(rename("tests/conftest.py#db", "store"));
  expect(project.read("tests/test_b.py")).toContain(
    "def store(store): return store\ndef test_b(user, store)",
  );
});

async function faultsIn(files, paths) {
  const { findings } = await createProject(files).pleat.check({ files: paths });
  return findings
    .filter(({ code }) => !/MODULE|IMPORT|DEPENDENCY/.test(code))
    .map(({ code, name }) => `${code} ${name}`);
}

test("a misspelt field of a model is a finding, and what its library adds is none", async () => {
  const files = `
    //- base.py
    from sqlalchemy.orm import declarative_base
    Base = declarative_base()
    //- m.py
    import attrs
    from django.db import models
    from pydantic import BaseModel, ConfigDict, Field
    from base import Base
    class U(BaseModel):
        name: str
    class Loose(U):
        model_config = ConfigDict(extra="allow")
    class Aliased(BaseModel):
        kind: str = Field(alias="type")
    @attrs.define
    class Point:
        _depth: int
    class Book(models.Model):
        title = models.CharField()
        author = models.ForeignKey("Author")
    class Row(Base):
        total = 1
    def wrong(u: U, p: Point, b: Book, r: Row):
        return u.nmae, U(nmae="x"), Point(dept=1), b.titel, Book(titel=""), r.totl, Row(totl=1)
    def right(u: U, l: Loose, b: Book):
        Book.objects.annotate(titles=1)
        return u.name, u.model_dump(), l.anything, Loose(x=1), Aliased(type=""), Point(depth=1), b.review_set, b.titles, b.pk, b.token, Book(author_id=1)
  `;
  expect((await faultsIn(files, ["m.py"])).sort()).toEqual([
    "MISSING_MEMBER nmae",
    "MISSING_MEMBER titel",
    "MISSING_MEMBER totl",
    "UNKNOWN_KEYWORD dept",
    "UNKNOWN_KEYWORD nmae",
    "UNKNOWN_KEYWORD titel",
    "UNKNOWN_KEYWORD totl",
  ]);
});

test("SvelteKit's and Nuxt's aliases and supplied names are known", async () => {
  const files = `
    //- .gitignore
    .nuxt
    //- kit/package.json
    {}
    //- kit/src/lib/db.ts
    export function open() {}
    //- kit/src/e.svelte.ts
    import { open } from "$lib/db";
    export const count = $state(open());
    //- kit/src/plain.ts
    export const count = $derived(1);
    //- web/nuxt.config.ts
    export default {};
    //- web/.nuxt/imports.d.ts
    export { ref, computed } from "vue";
    //- web/composables/count.ts
    export const useCount = () => ref(reff(0));
  `;
  expect((await faultsIn(files, ["kit", "web/composables"])).sort()).toEqual([
    "UNDEFINED_NAME $derived",
    "UNDEFINED_NAME reff",
  ]);
  expect(names((await createProject(files).pleat.refs({ target: "open" })).callers)).toEqual(["count"]);
});

test("what a bundler, an extension loader or a type comment uses is alive", async () => {
  const { pleat } = createProject(`
    //- src/main.ts
    import.meta.glob("./plugins/*.ts");
    require.context("./icons", false);
    import(\`./locales/\${navigator.language}.ts\`);
    //- src/plugins/a.ts
    export function plugin() {}
    //- src/plugins/deep/b.ts
    export function tooDeep() {}
    //- src/icons/a.ts
    export function icon() {}
    //- src/locales/en.ts
    export const words = {};
    //- run.py
    import pkg
    //- pkg/__init__.py
    from ._ext import load_ipython_extension
    from ._core import run
    __all__ = ["run"]
    //- pkg/_ext.py
    def load_ipython_extension(shell): ...
    def _unused(): ...
    //- pkg/_core.py
    class _Hint: ...
    def run(x):
        # type: (_Hint) -> None
        ...
  `);
  expect(names((await pleat.deadCode({ confidence: "low" })).dead)).toEqual(["_unused", "tooDeep"]);
});
