; What JavaScript and TypeScript share.
[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @prose
(template_string (template_substitution) @code)
(decorator) @decorator
[(arrow_function) (function_expression) (generator_function) (class_static_block)] @scope

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(ERROR "function" . (identifier) @name @function)
(class_declaration name: (_) @name) @class
(method_definition name: (property_identifier) @name (#eq? @name "constructor")) @constructor
(method_definition "set" name: (property_identifier) @name @secondary) @method
(method_definition name: [(string . (string_fragment) @name) (property_identifier) @name]) @method
(method_definition name: [(private_property_identifier) (computed_property_name) (number)] @name) @method

(variable_declarator name: (identifier) @name value: (class) @value) @class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(pair
  key: [(property_identifier) @name (string . (string_fragment) @name)]
  value: [(arrow_function) (function_expression) (generator_function)] @value) @method
(assignment_expression
  left: (member_expression object: [(identifier) (member_expression)] @parent property: (_) @name)
  right: [(arrow_function) (function_expression) (generator_function)] @value
  (#not-match? @parent "^(exports|module|window|globalThis)\\b")) @method
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name @escapes)] @_left
  right: [(arrow_function) (function_expression) (generator_function)] @value
  (#not-eq? @_left "module.exports")) @function
(arguments (function_expression name: (_) @name) @function)
(return_statement . [(function_expression name: (_) @name) @function (class name: (_) @name) @class])
(parenthesized_expression . (function_expression name: (_) @name) @function)
(export_statement
  "default" @name
  value: [(arrow_function) (function_expression) (generator_function)] @value) @function
(export_statement "default" @name value: (class) @value) @class

; What `require` gives is an import, not a definition.
(variable_declarator
  name: [(identifier) @name (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (_) @name)])]
  value: (call_expression function: (identifier) @_require)
  (#eq? @_require "require"))
; `const { parse } = library` only gives a name to something that is defined elsewhere.
(program
  (lexical_declaration
    (variable_declarator
      name: (object_pattern (shorthand_property_identifier_pattern) @name @secondary)
      value: (identifier)) @constant))
(program
  (lexical_declaration "const" (variable_declarator name: [
    (identifier) @name
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
    (array_pattern (identifier) @name)]) @constant))
(export_statement
  (lexical_declaration "const" @public (variable_declarator name: [
    (identifier) @name
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern value: (identifier) @name)])
    (array_pattern (identifier) @name)]) @constant))
(program (lexical_declaration "let" (variable_declarator name: (identifier) @name) @variable))
(export_statement (lexical_declaration "let" @public (variable_declarator name: (identifier) @name) @variable))
(variable_declaration (variable_declarator name: (identifier) @name) @variable)

(import_statement source: (_) @from) @import
(import_statement
  (import_clause [
    (identifier) @alias @default
    (namespace_import (identifier) @alias)
    (named_imports (import_specifier name: (_) @imported alias: (_)? @alias))])
  source: (_) @from) @import
(export_statement
  ["*" @all (namespace_export (_) @alias) (export_clause (export_specifier name: (_) @imported alias: (_)? @alias))]
  source: (_) @from) @import
(call_expression function: (import) arguments: (arguments . (string) @from)) @import
(call_expression function: (identifier) @_require arguments: (arguments . (string) @from) (#eq? @_require "require")) @import
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @imported (pair_pattern key: (_) @imported value: (_) @alias)])]
  value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @from)) @import
  (#eq? @_require "require"))

(export_specifier name: (_) @export @exported !alias)
(export_specifier name: (_) @exported alias: (_) @export)
(namespace_export (_) @export)
(export_statement "default" @export value: (identifier)? @exported)

(call_expression
  function: [(identifier) @_runner (member_expression object: (identifier) @_runner) (call_expression function: (member_expression) @_runner)]
  arguments: (arguments . [(string) (template_string)] @label [(arrow_function) (function_expression)])
  (#match? @_runner "^(Deno$|[fx]?(describe|it|test|suite|context|specify)\\b)")) @test

; Usage
(call_expression function: [(identifier) @name (super) @name (member_expression property: (_) @name)] @call)
(new_expression constructor: [(identifier) @name (member_expression property: (_) @name)] @call)
[(arrow_function) (function_expression) (generator_function)] @scope
[(function_declaration) (generator_function_declaration) (method_definition)] @scope
