import { actix } from "./actix.ts";
import { controllers, minimalApis } from "./aspnet.ts";
import { axum } from "./axum.ts";
import { chi } from "./chi.ts";
import { django } from "./django.ts";
import { express } from "./express.ts";
import { fastapi } from "./fastapi.ts";
import { fastify } from "./fastify.ts";
import { flask } from "./flask.ts";
import type { Framework } from "./framework.ts";
import { echo, gin } from "./gin.ts";
import { hono } from "./hono.ts";
import { laravel } from "./laravel.ts";
import { nest } from "./nest.ts";
import { netHttp } from "./net-http.ts";
import { next } from "./next.ts";
import { nuxt } from "./nuxt.ts";
import { rails } from "./rails.ts";
import { spring } from "./spring.ts";
import { sveltekit } from "./sveltekit.ts";

export const FRAMEWORKS: readonly Framework[] = [
  fastapi,
  flask,
  django,
  express,
  fastify,
  hono,
  nest,
  next,
  nuxt,
  sveltekit,
  netHttp,
  gin,
  echo,
  chi,
  spring,
  controllers,
  minimalApis,
  axum,
  actix,
  rails,
  laravel,
];
