; What JavaScript and TypeScript share.
[(comment) (hash_bang_line)] @comment
[(string) (template_string)] @string
(regex) @prose
(template_string (template_substitution) @code)
[(import_specifier (string (string_fragment) @code)) (export_specifier (string (string_fragment) @code))]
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
    (named_imports (import_specifier name: _ @imported alias: _? @alias))])
  source: (_) @from) @import
(export_statement
  ["*" @all (namespace_export (_) @alias) (export_clause (export_specifier name: _ @imported alias: _? @alias))]
  source: (_) @from) @import
(call_expression function: (import) arguments: (arguments "(" . (comment)* . (string) @from)) @import
(call_expression function: (identifier) @_require arguments: (arguments "(" . (comment)* . (string) @from) (#eq? @_require "require")) @import
(variable_declarator
  name: [
    (identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @imported (pair_pattern key: (_) @imported value: (_) @alias)])]
  value: (call_expression function: (identifier) @_require arguments: (arguments "(" . (comment)* . (string) @from)) @import
  (#eq? @_require "require"))

(export_specifier name: _ @export @exported !alias)
(export_specifier name: _ @exported alias: _ @export)
(namespace_export (_) @export)
(export_statement "default" @export value: (identifier)? @exported)

(call_expression
  function: [(identifier) @_runner (member_expression object: (identifier) @_runner) (call_expression function: (member_expression) @_runner)]
  arguments: (arguments "(" . (comment)* . [(string) (template_string)] @label [(arrow_function) (function_expression)])
  (#match? @_runner "^(Deno$|[fx]?(describe|it|test|suite|context|specify)\\b)")) @test

; Usage
(arrow_function parameter: (_) @sole) @scope
[(function_declaration name: (_) @name parameters: (_) @parameters)
 (generator_function_declaration name: (_) @name parameters: (_) @parameters)] @scope @unbound
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @scope)
(pair key: [(property_identifier) @name (string . (string_fragment) @name)] value: [(arrow_function) (function_expression) (generator_function)] @scope)
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)] @_left
  right: [(arrow_function) (function_expression) (generator_function)] @scope
  (#not-eq? @_left "module.exports"))
(export_statement "default" @name value: [(arrow_function) (function_expression) (generator_function)] @scope)
[(function_expression name: (_)? @name parameters: (_) @parameters)
 (generator_function name: (_)? @name parameters: (_) @parameters)] @scope @unbound
(arrow_function parameters: (_) @parameters) @scope
(method_definition name: (string . (string_fragment) @name)) @scope
(method_definition name: (_) @name parameters: (_) @parameters) @scope
(object (method_definition) @scope @unbound)
(assignment_expression
  left: (member_expression object: (member_expression property: (_) @_prototype))
  right: (function_expression) @scope @bound
  (#eq? @_prototype "prototype"))
[(class_declaration) (class)] @scope.type
[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope.block

(call_expression
  function: [(identifier) @name (super) @name (member_expression property: (_) @name)] @call
  arguments: [(arguments) @arguments (template_string)])
(new_expression constructor: [(identifier) @name (member_expression property: (_) @name)] @call arguments: (_)? @arguments)
(decorator [(identifier) @name (member_expression property: (_) @name)] @call) @implied
(member_expression) @access
(variable_declarator
  name: (object_pattern [
    (shorthand_property_identifier_pattern) @member
    (object_assignment_pattern left: (shorthand_property_identifier_pattern) @member)
    (pair_pattern key: (property_identifier) @member)])
  value: (_) @receiver)
(shorthand_property_identifier_pattern) @member
(pair_pattern key: (property_identifier) @member)
(pair key: (property_identifier) @label)

(for_in_statement kind: ["const" "let"] left: (_) @target "of" right: (_) @value) @element @local
(for_in_statement kind: ["const" "let"] left: (_) @target) @unknown @local
(for_in_statement kind: "var" left: (_) @target "of" right: (_) @value) @element
(for_in_statement kind: "var" left: (_) @target) @unknown
(for_in_statement left: (_) @target) @unknown @assigned
(assignment_expression left: (_) @target right: (_) @value) @assigned
(augmented_assignment_expression left: (_) @target operator: ["??=" "||=" "&&="] right: (_) @value) @assigned
(lexical_declaration (variable_declarator name: (_) @target value: (_)? @value)) @local
(variable_declaration (variable_declarator name: (_) @target value: (_)? @value))
(catch_clause parameter: (_) @target) @unknown @local
[(return_statement (expression) @result) (arrow_function body: (expression) @result)]

; Shapes
[(null) (undefined)] @null @expression
[(identifier) (property_identifier) (private_property_identifier) (shorthand_property_identifier_pattern) (import)] @name @expression
(this) @self @expression
(super) @super @expression
(member_expression object: (_) @step property: (_) @name) @expression
(call_expression function: (_) @step) @called @expression
(new_expression constructor: (_) @step) @called @expression
(subscript_expression object: (_) @step) @indexed @expression
(parenthesized_expression (expression) @step) @expression
(await_expression (expression) @step) @expression
(assignment_expression right: (_) @step) @expression
; An object is left out: it can have any member.
[(string) (template_string) (regex) (number) (true) (false) (array)] @literal @expression

(binary_expression left: (_) @part operator: ["||" "??"] right: (_) @part) @choice
(ternary_expression consequence: (_) @part alternative: (_) @part) @choice
(parenthesized_expression (expression) @part) @choice
(array (expression) @part) @collection

(comment) @ignore @annotation

[(object_pattern (_) @part) (array_pattern (_) @part) (rest_pattern (_) @part) (pair_pattern value: (_) @part)
 (assignment_pattern left: (_) @part) (object_assignment_pattern left: (_) @part)] @pattern

(assignment_pattern left: (_) @target right: (_) @default) @optional @parameter
(rest_pattern (_) @target) @rest @parameter

(spread_element (expression) @value) @rest @argument
