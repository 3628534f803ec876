from pathlib import Path

NO_SERVERS = False  # as the `lsp` setting


def plan(tools, operation, target, new=None, **more):
    return tools.tool("code_refactor_plan", operation=operation, target=target, newName=new, **more)


def apply(tools, made, **more):
    return tools.tool("code_refactor_apply", planId=made.details["planId"], **more)


def contents(folder):
    """Every file's bytes, apart from git's."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file() and ".git" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def change(tools, operation, target, to=None, **more):
    return tools.tool("code_change", operation=operation, target=target, to=to, **more)
