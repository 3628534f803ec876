def test_a_method_of_an_object_made_in_a_function_is_looked_for_in_other_files(bridge):
    maker = "local function make()\n  return { run = function() end }\nend\nreturn make\n"
    tools = bridge({"make.lua": maker, "use.lua": 'require("make")().run()\n'})
    result = tools.tool("code_nav_find_references", symbol="run")
    assert [row["file"] for row in result.details["items"]] == ["use.lua"]
