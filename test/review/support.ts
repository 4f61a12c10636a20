import { type Files, createProject } from "../support/project.ts";

/** A committed project, with replacements made in its files since; null deletes one. */
export function changed(
  files: Files,
  edits: Record<string, [old: string, replacement: string] | string | null> = {},
) {
  const project = createProject(files);
  project.commit();
  for (const [path, edit] of Object.entries(edits)) {
    if (edit === null) project.remove(path);
    else project.write({ [path]: typeof edit === "string" ? edit : project.read(path).replace(...edit) });
  }
  return project;
}

export const SHOP = `
  //- shop/__init__.py
  //- shop/tax.py
  def rate(country):
      return 1

  def unused():
      return 0
  //- shop/cart.py
  from shop.tax import rate

  class Cart:
      def total(self):
          return 2 * rate("x")

      def size(self):
          return 0
  //- tests/test_cart.py
  from shop.cart import Cart

  def test_total():
      assert Cart().total() == 2
  //- tests/test_size.py
  from shop.cart import Cart

  def test_size():
      assert Cart().size() == 0
`;
