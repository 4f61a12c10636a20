import { expect, test } from "vitest";
import { createProject } from "../support/project.ts";

async function checkRoutes(files, expected: string) {
  const { routes } = await createProject(files).pleat.graph({ routes: true });
  expect(
    routes.map((each) => `${each.method} ${each.route} ${each.name}${each.partial ? " ?" : ""}`).sort(),
  ).toEqual(expected.trim().split(/\n\s*/).sort());
}

test("FastAPI: prefixes come through settings and nested routers, and what is unknown is marked", () =>
  checkRoutes(
    `
    //- app/config.py
    class Settings:
        API: str = "/api/v1"
    settings = Settings()
    //- app/items.py
    from fastapi import APIRouter
    router = APIRouter(prefix="/items")
    spare = APIRouter(prefix="/spare")
    @router.post("/")
    def create(): ...
    @router.api_route("/{id}", methods=["PUT", "PATCH"])
    async def update(id): ...
    @spare.get("")
    def unmounted(): ...
    //- app/main.py
    import os
    from fastapi import APIRouter, FastAPI
    from app import items
    from app.config import settings
    api = APIRouter()
    api.include_router(items.router)
    admin = APIRouter()
    @admin.get("/stats")
    def stats(): return {}.get("/no")
    app = FastAPI()
    app.include_router(api, prefix=f"{settings.API}")
    app.include_router(admin, prefix=os.environ["ADMIN"])
    //- tests/test_app.py
    from app.main import app
    @app.get("/only-in-tests")
    def helper(): ...
    `,
    `POST /api/v1/items/ create
     PUT /api/v1/items/{id} update
     PATCH /api/v1/items/{id} update
     GET /spare unmounted ?
     GET /…/stats stats ?`,
  ));

test("Flask: a registration's prefix replaces the blueprint's", () =>
  checkRoutes(
    `
    //- shop/auth.py
    from flask import Blueprint
    from flask.views import MethodView
    bp = Blueprint("auth", __name__, url_prefix="/old")
    @bp.route("/login", methods=("GET", "POST"))
    def login(): ...
    class Me(MethodView):
        def delete(self): ...
    bp.add_url_rule("/me", view_func=Me.as_view("me"))
    //- shop/__init__.py
    from flask import Flask
    def create_app():
        app = Flask(__name__)
        from shop.auth import bp as auth
        app.register_blueprint(auth, url_prefix="/auth")
        @app.get("/<int:id>")
        def page(id): ...
        return app
    `,
    `GET /auth/login login
     POST /auth/login login
     DELETE /auth/me Me.delete
     GET /<int:id> create_app.page`,
  ));

test("Django and its REST framework", () =>
  checkRoutes(
    `
    //- site_/settings.py
    ROOT_URLCONF = "site_.urls"
    //- site_/urls.py
    from django.urls import include, path
    urlpatterns = [path("api/", include("shop.urls"))]
    //- shop/__init__.py
    //- shop/urls.py
    from django.urls import include, path, re_path
    from rest_framework.routers import DefaultRouter
    from . import views
    router = DefaultRouter()
    router.register(r"books", views.Books)
    urlpatterns = [path("", include(router.urls)), path("ping/", views.ping)]
    urlpatterns += [re_path(r"^cart/(?P<id>[0-9]+)/$", views.Cart.as_view())]
    //- shop/views.py
    from rest_framework import viewsets
    from rest_framework.decorators import action
    from rest_framework.views import APIView
    def ping(request): ...
    class Cart(APIView):
        def post(self, request): ...
    class Books(viewsets.ReadOnlyModelViewSet):
        def list(self, request): ...
        @action(detail=True, methods=["post"])
        def lend(self, request, pk): ...
    `,
    `ANY /api/ping/ ping
     POST /api/cart/<id>/ Cart.post
     GET /api/books/ Books.list
     GET /api/books/<pk>/ Books
     POST /api/books/<pk>/lend/ Books.lend`,
  ));

test("Express: through imports, require, chains and parameters", () =>
  checkRoutes(
    `
    //- app.js
    const express = require("express");
    const app = express();
    app.use(express.json());
    app.use("/api", auth, require("./routes"));
    app.get("env");
    require("./health")(app);
    //- health.js
    module.exports = function (target) { target.get("/health", (req, res) => res.end()); };
    //- routes/index.js
    const router = require("express").Router();
    const users = require("./users");
    router.use("/users", users);
    module.exports = router;
    //- routes/users.js
    const { Router } = require("express");
    const controller = require("./controller");
    const router = Router();
    router.get("/", wrap(controller.list));
    router.route("/:id").put(auth, controller.update).delete(function remove() {});
    new Map().get("/no", 1);
    module.exports = router;
    //- routes/controller.js
    exports.list = async () => {};
    exports.update = catchErrors(async () => {});
    //- client.js
    import axios from "axios";
    axios.get("/api/users", { timeout: 1 });
    `,
    `GET /health (inline)
     GET /api/users list
     PUT /api/users/:id update
     DELETE /api/users/:id remove`,
  ));

test("Fastify, Hono and NestJS", () =>
  checkRoutes(
    `
    //- f/server.ts
    import Fastify from "fastify";
    import books from "./books";
    Fastify().register(books, { prefix: "/books" });
    //- f/books.ts
    function add() {}
    export default async function (f) {
      f.get("/:id", { schema: {} }, async () => 1);
      f.route({ method: "POST", url: "/", handler: add });
    }
    //- h/index.ts
    import { Hono } from "hono";
    const posts = new Hono().get("/", (c) => c.json([])).post("/:id", (c) => c.json(1));
    const app = new Hono().basePath("/v2");
    app.route("/posts", posts);
    //- n/main.ts
    app.setGlobalPrefix("api");
    //- n/cats.controller.ts
    import { Controller, Get, Post } from "@nestjs/common";
    @Controller("cats")
    export class Cats {
      @Get(":id")
      @Header("a", "b")
      find() {}
      @Post()
      add() {}
    }
    `,
    `GET /books/:id (inline)
     POST /books add
     GET /v2/posts (inline)
     POST /v2/posts/:id (inline)
     GET /api/cats/:id Cats.find
     POST /api/cats Cats.add`,
  ));

test("Next.js, Nuxt and SvelteKit", () =>
  checkRoutes(
    `
    //- a/package.json
    { "dependencies": { "next": "15" } }
    //- a/app/(shop)/api/items/[id]/route.ts
    export async function GET() {}
    function change() {}
    export { change as PUT };
    //- a/app/page.tsx
    export default function Home() { return <p />; }
    //- a/pages/api/old.ts
    export default function old() {}
    //- b/server/api/users/index.post.ts
    export default defineEventHandler(() => 1);
    //- c/src/routes/todos/[id]/+server.ts
    export const DELETE = async () => {};
    //- d/src/pages/About.tsx
    export default function About() {}
    `,
    `GET /api/items/[id] GET
     PUT /api/items/[id] change
     GET / Home
     ANY /api/old old
     POST /api/users default
     DELETE /todos/[id] DELETE`,
  ));

test("routers that a table mounts, a list of methods, and an @ that is a slot only in Next.js", () =>
  checkRoutes(
    `
    //- a/app.js
    const express = require("express");
    const app = express();
    const carts = express.Router();
    const users = express.Router();
    carts.get("/", function listCarts() {});
    users.get("/", function listUsers() {});
    const mounts = [{ path: "/carts", router: carts }, { path: "/users", router: users }];
    mounts.forEach((mount) => { app.use(mount.path, mount.router); });
    //- b/app/@modal/in/route.ts
    export function GET() {}
    //- c/src/routes/@[user]/+server.ts
    export function GET() {}
    //- g/main.go
    package main
    import "github.com/gin-gonic/gin"
    func health(c *gin.Context) {}
    func main() { gin.New().Match([]string{"GET", "POST"}, "/health", health) }
    `,
    `GET /carts listCarts
     GET /users listUsers
     GET /in GET
     GET /@[user] GET
     GET /health health
     POST /health health`,
  ));

test("net/http, gin, echo and chi", () =>
  checkRoutes(
    `
    //- go.mod
    module shop
    //- std/main.go
    package main
    import "net/http"
    func show(w http.ResponseWriter, r *http.Request) {}
    func main() {
      api := http.NewServeMux()
      api.HandleFunc("GET /items/{id}", show)
      http.Handle("/api/", http.StripPrefix("/api", api))
    }
    //- g/main.go
    package main
    import ("github.com/gin-gonic/gin"; "shop/users")
    func main() {
      r := gin.Default()
      v1 := r.Group("/v1")
      users.Register(v1.Group("/users"))
    }
    //- users/users.go
    package users
    import "github.com/gin-gonic/gin"
    func Register(group *gin.RouterGroup) { group.POST("/", auth, Create) }
    func Create(c *gin.Context) {}
    //- e/main.go
    package main
    import "github.com/labstack/echo/v4"
    type server struct{ e *echo.Echo }
    func (s *server) list(c echo.Context) error { return nil }
    func (s *server) routes() { s.e.Group("/e").GET("/list", s.list, logged) }
    func main() { s := &server{e: echo.New()}; s.routes() }
    //- c/main.go
    package main
    import "github.com/go-chi/chi/v5"
    func remove() {}
    func admin() chi.Router {
      r := chi.NewRouter()
      r.Route("/{id}", func(r chi.Router) { r.With(auth).Delete("/", remove) })
      return r
    }
    func main() { r := chi.NewRouter(); r.Mount("/admin", admin()) }
    `,
    `GET /api/items/{id} show
     POST /v1/users/ Create
     GET /e/list server.list
     DELETE /admin/{id} remove`,
  ));

test("Spring and ASP.NET", () =>
  checkRoutes(
    `
    //- Owners.java
    @RestController
    @RequestMapping(Owners.BASE + "/owners")
    class Owners {
      static final String BASE = "/api";
      @GetMapping({"", "/all"}) String list() { return ""; }
      @RequestMapping(value = "/{id}", method = RequestMethod.PUT) void save() {}
    }
    //- Remote.java
    @FeignClient("x") interface Remote { @GetMapping("/remote") String get(); }
    //- TodoController.cs
    [Route("api/[controller]")]
    public class TodoController : ControllerBase {
      [HttpGet("{id}", Name = "one")] public string Get(int id) => "";
      [HttpPost(Name = "add")] public void Add() {}
    }
    //- Program.cs
    var app = WebApplication.CreateBuilder(args).Build();
    var group = app.MapGroup("/notes");
    group.MapDelete("/{id}", (int id) => 1);
    `,
    `GET /api/owners Owners.list
     GET /api/owners/all Owners.list
     PUT /api/owners/{id} Owners.save
     GET /api/Todo/{id} TodoController.Get
     POST /api/Todo TodoController.Add
     DELETE /notes/{id} (inline)`,
  ));

test("axum and actix", () =>
  checkRoutes(
    `
    //- a/Cargo.toml
    [package]
    name = "a"
    //- a/src/main.rs
    use axum::{routing::get, Router};
    mod users;
    fn main() { let app = Router::new().nest("/api", users::router()); }
    //- a/src/users.rs
    pub fn router() -> Router { Router::new().route("/users/{id}", get(show).delete(remove)) }
    async fn show() {}
    async fn remove() {}
    //- b/Cargo.toml
    [package]
    name = "b"
    //- b/src/main.rs
    use actix_web::{get, web, App};
    #[get("/hello")]
    async fn hello() {}
    async fn save() {}
    fn config(cfg: &mut web::ServiceConfig) { cfg.service(web::resource("/x").route(web::post().to(save))); }
    fn main() { App::new().service(web::scope("/v1").service(hello).configure(config)); }
    `,
    `GET /api/users/{id} show
     DELETE /api/users/{id} remove
     GET /v1/hello hello
     POST /v1/x save`,
  ));

test("Rails and Laravel", () =>
  checkRoutes(
    `
    //- config/routes.rb
    Rails.application.routes.draw do
      root "home#index"
      get "about" => "home#about"
      namespace :api do
        resources :stories, only: %i[show] do
          post :publish, on: :member
          resource :vote, only: [:create]
        end
      end
    end
    //- app/controllers/home_controller.rb
    class HomeController < ApplicationController
      def index; end
    end
    //- routes/api.php
    <?php
    use App\\Http\\Controllers\\PhotoController;
    Route::middleware('auth')->prefix('v1')->group(function () {
        Route::apiResource('photos', PhotoController::class)->only(['show']);
        Route::post('/upload', [PhotoController::class, 'upload']);
    });
    Route::group(['prefix' => 'old'], function () { Route::get('x', 'PhotoController@show'); });
    //- app/Http/Controllers/PhotoController.php
    <?php
    namespace App\\Http\\Controllers;
    class PhotoController { public function show() {} public function upload() {} }
    `,
    `GET / HomeController.index
     GET /about home#about
     GET /api/stories/:id api/stories#show
     POST /api/stories/:id/publish api/stories#publish
     POST /api/stories/:story_id/vote api/votes#create
     GET /api/v1/photos/{photo} PhotoController.show
     POST /api/v1/upload PhotoController.upload
     GET /api/old/x PhotoController.show`,
  ));
