"""The Hub's HTTP interface, as far as huggingface_hub and datasets use it for data sets.

Routes and bodies follow what those clients send and read. Status codes are our assumptions about the real Hub.
"""

import base64
import hashlib
import json
import re
from dataclasses import dataclass, field
from email.message import Message
from pathlib import PurePosixPath
from urllib.parse import parse_qs

import yaml

from tests.hub_repository import Repository, is_large, object_id

WRITE_TOKEN = "hf_standin_write"
READ_TOKEN = "hf_standin_read"

_NAME = r"(?P<name>[^/]+/[^/]+)"
_API = rf"/api/datasets/{_NAME}"
# A route's name is that of the Hub method that answers it.
ROUTES = {
    "create": ("POST", r"/api/repos/create"),
    "validate_card": ("POST", r"/api/validate-yaml"),
    "info": ("GET", rf"{_API}(?:/revision/(?P<revision>[^/]+))?"),
    "refs": ("GET", rf"{_API}/refs"),
    "tree": ("GET", rf"{_API}/tree/(?P<revision>[^/]+)(?:/(?P<folder>.+))?"),
    "paths_info": ("POST", rf"{_API}/paths-info/(?P<revision>[^/]+)"),
    "download": ("GET", rf"/datasets/{_NAME}/resolve/(?P<revision>[^/]+)/(?P<path>.+)"),
    "preupload": ("POST", rf"{_API}/preupload/main"),
    "lfs_batch": ("POST", rf"/datasets/{_NAME}\.git/info/lfs/objects/batch"),
    "lfs_upload": ("PUT", r"/lfs/(?P<oid>\w+)"),
    "xet_token": ("GET", rf"{_API}/xet-(?:read|write)-token/[^/]+"),
    "commit": ("POST", rf"{_API}/commit/main"),
    "tag": ("POST", rf"{_API}/tag/(?P<revision>[^/]+)"),
}


@dataclass(frozen=True)
class Request:
    headers: Message
    query: dict[str, list[str]]
    body: bytes

    @property
    def token(self) -> str | None:
        return self.headers.get("Authorization", "").removeprefix("Bearer ") or None


@dataclass(frozen=True)
class Response:
    status: int = 200
    body: bytes = b""
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status: int, message: str, headers: dict[str, str] | None = None):
        self.response = as_json({"error": message}, status, {"X-Error-Message": message, **(headers or {})})


def as_json(value: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(status, json.dumps(value).encode(), {"Content-Type": "application/json", **(headers or {})})


@dataclass
class Hub:
    url: str
    repositories: dict[str, Repository] = field(default_factory=dict)
    large_files: dict[str, bytes] = field(default_factory=dict)

    def create(self, request: Request) -> Response:
        _require_write_token(request)
        body = json.loads(request.body)
        name = f"{body['organization']}/{body['name']}"
        status = 409 if name in self.repositories else 200
        self.repositories.setdefault(name, Repository(private=body.get("visibility") == "private"))
        return as_json({"url": f"{self.url}/datasets/{name}"}, status)

    def validate_card(self, request: Request) -> Response:
        try:
            yaml.safe_load(json.loads(request.body)["content"].split("\n---\n")[0])
        except yaml.YAMLError as error:
            return as_json({"errors": [{"message": str(error)}]}, 400)
        return as_json({})

    def info(self, request: Request, name: str, revision: str = "main") -> Response:
        repository = self._open(request, name, revision)
        siblings = [{"rfilename": path} for path in repository.files(revision)]
        sha = repository.sha_of(revision)
        return as_json({"id": name, "sha": sha, "private": repository.private, "siblings": siblings})

    def refs(self, request: Request, name: str) -> Response:
        repository = self._open(request, name)
        main = {"name": "main", "ref": "refs/heads/main", "targetCommit": repository.head}
        tags = [{"name": tag, "ref": f"refs/tags/{tag}", "targetCommit": sha} for tag, sha in repository.tags.items()]
        return as_json({"branches": [main], "converts": [], "tags": tags})

    def tree(self, request: Request, name: str, revision: str, folder: str = ".") -> Response:
        recursive = request.query.get("recursive", [""])[0].lower() == "true"
        entries = []
        for entry in self._open(request, name, revision).tree(revision):
            parents = [str(parent) for parent in PurePosixPath(entry["path"]).parents]
            if folder in (parents if recursive else parents[:1]):
                entries.append(entry)
        if not entries:
            raise Refusal(404, "Entry not found", {"X-Error-Code": "EntryNotFound"})
        return as_json(entries)

    def paths_info(self, request: Request, name: str, revision: str) -> Response:
        wanted = parse_qs(request.body.decode())["paths"]
        tree = self._open(request, name, revision).tree(revision)
        return as_json([entry for entry in tree if entry["path"] in wanted])

    def download(self, request: Request, name: str, revision: str, path: str) -> Response:
        repository = self._open(request, name, revision)
        headers = {"X-Repo-Commit": repository.sha_of(revision)}
        content = repository.files(revision).get(path)
        if content is None:
            raise Refusal(404, "Entry not found", {"X-Error-Code": "EntryNotFound", **headers})
        headers |= {"ETag": f'"{object_id(path, content)}"', "Accept-Ranges": "bytes"}
        if is_large(path):
            refresh = f"{self.url}/api/datasets/{name}/xet-read-token/main"
            headers |= {"X-Xet-Hash": object_id(path, content), "X-Xet-Refresh-Route": refresh}
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("Range", ""))):
            return Response(200, content, headers)
        first = int(asked[1])
        part = content[first : int(asked[2] or len(content)) + 1]
        headers["Content-Range"] = f"bytes {first}-{first + len(part) - 1}/{len(content)}"
        return Response(206, part, headers)

    def preupload(self, request: Request, name: str) -> Response:
        _require_write_token(request)
        stored = self._open(request, name).files()
        files = [
            {
                "path": path,
                "uploadMode": "lfs" if is_large(path) else "regular",
                "shouldIgnore": path in stored.get(".gitignore", b"").decode().split(),
                "oid": object_id(path, stored[path]) if path in stored else None,
            }
            for path in (file["path"] for file in json.loads(request.body)["files"])
        ]
        return as_json({"files": files})

    def lfs_batch(self, request: Request, name: str) -> Response:
        _require_write_token(request)
        self._open(request, name)
        objects = json.loads(request.body)["objects"]
        for each in objects:
            if each["oid"] not in self.large_files:
                each["actions"] = {"upload": {"href": f"{self.url}/lfs/{each['oid']}"}}
        return as_json({"objects": objects})

    def lfs_upload(self, request: Request, oid: str) -> Response:
        if hashlib.sha256(request.body).hexdigest() != oid:
            raise Refusal(400, "The content does not match its hash")
        self.large_files[oid] = request.body
        return Response()

    def xet_token(self, request: Request, name: str) -> Response:
        """Sends Xet's client to this server, which has no routes for it: a firewall lets only the Hub through."""
        grant = {"casUrl": self.url, "accessToken": "standin", "exp": 2**32}
        headers = {"X-Xet-Cas-Url": self.url, "X-Xet-Access-Token": "standin", "X-Xet-Token-Expiration": str(2**32)}
        return as_json(grant, headers=headers)

    def commit(self, request: Request, name: str) -> Response:
        _require_write_token(request)
        repository = self._open(request, name)
        header, *operations = (json.loads(line) for line in request.body.splitlines())
        if header["value"].get("parentCommit", repository.head) != repository.head:
            raise Refusal(412, "A commit has happened since. Please refresh and try again.")
        added, deleted = {}, []
        for operation in operations:
            match operation["key"], operation["value"]:
                case "file", {"path": path, "content": content}:
                    added[path] = base64.b64decode(content)
                case "lfsFile", {"path": path, "oid": oid} if oid in self.large_files:
                    added[path] = self.large_files[oid]
                case "deletedFile", {"path": path} if path in repository.files():
                    deleted.append(path)
                case key, value:
                    raise Refusal(400, f"Cannot apply {key} to {value['path']}")
        sha = repository.commit(added, deleted)
        return as_json({"commitOid": sha, "commitUrl": f"{self.url}/datasets/{name}/commit/{sha}"})

    def tag(self, request: Request, name: str, revision: str) -> Response:
        _require_write_token(request)
        repository = self._open(request, name, revision)
        tag = json.loads(request.body)["tag"]
        if tag in repository.tags:
            raise Refusal(409, "Tag reference exists already")
        repository.tags[tag] = repository.sha_of(revision)
        return as_json({})

    def _open(self, request: Request, name: str, revision: str = "main") -> Repository:
        if request.token:
            _require_token(request)
        repository = self.repositories.get(name)
        if repository is None or (repository.private and not request.token):
            raise Refusal(404 if request.token else 401, "Repository not found", {"X-Error-Code": "RepoNotFound"})
        if repository.sha_of(revision) is None:
            raise Refusal(404, f"Invalid rev id: {revision}", {"X-Error-Code": "RevisionNotFound"})
        return repository


def _require_token(request: Request) -> None:
    if request.token not in (WRITE_TOKEN, READ_TOKEN):
        raise Refusal(401, "Invalid credentials in Authorization header")


def _require_write_token(request: Request) -> None:
    _require_token(request)
    if request.token != WRITE_TOKEN:
        raise Refusal(403, "You must use a write token to upload to a repository")
