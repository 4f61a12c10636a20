// Right and invented uses of installed libraries.
import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { CheckReport } from "../../src/check/findings.ts";
import { openProject } from "../../dist/index.js";
import { nodeModules, pythonEnvironment, withCopy } from "./projects.ts";

/** The file's first line, then pairs of a right line and a wrong one. */
const TRIALS: Record<string, [file: string, head: string, ...pairs: [string, string][]]> = {
  numpy: [
    "a.py",
    "import numpy as np",
    ["np.zeros(3)", "np.zerros(3)"],
    ["np.linalg.norm([1])", "np.linalg.normalize([1])"],
    ["np.arange(4).reshape(2, 2)", "np.arange(4).reshap(2, 2)"],
    ["np.linspace(0, 1, num=5)", "np.linspace(0, 1, count=5)"],
    ["np.random.default_rng().normal()", "np.random.default_rng().gaussian()"],
  ],
  pandas: [
    "b.py",
    "import pandas as pd",
    ['pd.read_excel("a")', 'pd.read_exel("a")'],
    ['pd.read_csv("a", sep=";")', 'pd.read_csv("a", seperator=";")'],
    ["from pandas.api.types import is_bool_dtype", "from pandas.api.types import is_boolean"],
    ["pd.DataFrame(data={})", "pd.DataFrame(rows={})"],
    ["pd.DataFrame().sort_values('a')", "pd.DataFrame().sort_by('a')"],
  ],
  requests: [
    "c.py",
    "import requests",
    ['requests.get("u", timeout=1)', 'requests.fetch("u", timeout=1)'],
    ['requests.get("u").json()', 'requests.get("u").to_json()'],
    ["requests.Session().mount('a', None)", "requests.Session().mount()"],
    ["requests.exceptions.Timeout", "requests.exceptions.TimeoutException"],
    ["import requests.adapters", "import requests.retry"],
  ],
  express: [
    "d.ts",
    'import express, { type Response } from "express"; declare const response: Response;',
    ["express.json();", "express.parseJson();"],
    ["express().listen(1);", "express().start(1);"],
    ['express.Router().get("/");', 'express.Router().fetch("/");'],
    ["response.status(200).json({});", "response.status(200).sendJson({});"],
    ["response.status(200);", "response.status();"],
  ],
  zod: [
    "e.ts",
    'import { z } from "zod";',
    ["z.string();", "z.text();"],
    ["z.string().email();", "z.string().isEmail();"],
    ["z.object({}).safeParse(1);", "z.object({}).tryParse(1);"],
    ["z.number().min(1);", "z.number().min();"],
    ['import "zod/mini";', 'import "zod/tiny";'],
  ],
  react: [
    "f.tsx",
    'import React from "react";',
    ['import { useState } from "react";', 'import { useAsync } from "react";'],
    ["React.useEffect(() => {});", "React.useEfect(() => {});"],
    ["React.useId();", "React.useId(1);"],
    ["let a: React.ReactNode;", "let b: React.ReactChildNode;"],
    ["<React.Fragment />;", "<React.Fragments />;"],
  ],
};

export function runTrials() {
  const fill = (root: string) => {
    symlinkSync(pythonEnvironment(), join(root, ".venv"));
    symlinkSync(nodeModules(), join(root, "node_modules"));
    for (const [file, head, ...pairs] of Object.values(TRIALS))
      writeFileSync(join(root, file), [head, ...pairs.flat()].join("\n"));
  };
  return withCopy({ name: "trials", fill }, async (root) => {
    const pleat = openProject({ root });
    const rows = [];
    for (const [library, [file, , ...pairs]] of Object.entries(TRIALS)) {
      const lines = new Set(
        ((await pleat.check({ files: [file] })) as CheckReport).findings.map(({ line }) => line),
      );
      const missed = pairs.filter((_, index) => !lines.has(3 + 2 * index));
      rows.push({
        Library: library,
        "Right uses flagged": `${pairs.filter((_, index) => lines.has(2 + 2 * index)).length} of ${pairs.length}`,
        "Invented uses caught": `${pairs.length - missed.length} of ${pairs.length}`,
        Missed: missed.map(([, wrong]) => `\`${wrong}\``).join(", "),
      });
    }
    await pleat.close();
    return rows;
  });
}
