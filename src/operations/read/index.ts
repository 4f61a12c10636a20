import { expand } from "./expand.ts";
import { graph } from "./graph.ts";
import { index, parse, status } from "./indexing.ts";
import { refs } from "./refs.ts";
import { search } from "./search.ts";

export const READ_OPERATIONS = { graph, search, expand, refs, index, status, parse };
