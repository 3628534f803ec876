[(comment) (haddock)] @comment
[(string) (char) (quasiquote_body)] @string

(data_type name: (_) @name) @type
(newtype name: (_) @name) @type
(type_synomym name: (_) @name) @type
(type_family name: (_) @name) @type
(data_family name: (_) @name) @type
(class name: (_) @name declarations: (_)? @contents) @trait
(instance name: (_) @name @secondary declarations: (_)? @contents) @impl
(data_constructor constructor: (_ name: (constructor) @name)) @member
(gadt_constructor name: (constructor) @name) @member
(newtype_constructor name: (constructor) @name) @member
(field_name (variable) @name) @field
(signature name: [(variable) @name (prefix_id (_) @name)] @clause) @function
(pattern_synonym (signature synonym: (constructor) @name)) @function
(signature names: (binding_list (variable) @name)) @function
(function name: [(variable) @name (prefix_id (_) @name)] @clause @brief) @function
(function . (infix operator: [(operator) @name (infix_id (variable) @name)]) @clause @brief (match)) @function
(local_binds (bind name: (variable) @name) @variable)
(bind name: [(variable) @name (prefix_id (_) @name)] @clause @brief) @function

(import module: (_) @from alias: (_)? @alias) @import
(import module: (_) @from names: (import_list (import_name . (_) @imported)) (#not-match? @import "hiding")) @import
(header exports: (_) @exhaustive)
(export . [(variable) (name)] @export @exported)
(export . (prefix_id (_) @export @exported))

(infix
  left_operand: (apply function: (variable) @_runner argument: (literal (string) @label))
  (#any-of? @_runner "describe" "it" "prop" "testCase" "testProperty")) @test

(class context: (context [(apply constructor: (_) @base) (tuple (apply constructor: (_) @base)) (parens (apply constructor: (_) @base))])) @derived

; Usage
(apply function: [(variable) @name (qualified id: (variable) @name)] @call)
(infix left_operand: [(variable) @name (qualified id: (variable) @name)] @call operator: (operator) @_apply (#eq? @_apply "$"))
(infix_id (variable) @name)
(lambda) @scope
(local_binds (function) @scope)

; Shapes
(name) @name @expression
(qualified module: (module (module_id) @name) id: (_) @name) @expression
