[(comment) (block_comment)] @comment
[(string) (interpolated_string) (character_literal)] @string
(interpolated_string (interpolation) @code)
(annotation) @decorator
[(block) (indented_block) (case_block) (lambda_expression)] @scope

(class_definition name: (_) @name) @class
(ERROR "class" . (identifier) @name @class)
(ERROR "def" . (identifier) @name @function)
(trait_definition name: (_) @name) @trait
(object_definition name: (_) @name) @object
(package_object name: (_) @name) @object
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(given_definition name: (_) @name) @object
(val_definition pattern: (identifier) @name) @variable
(var_definition pattern: (identifier) @name) @variable
(val_declaration name: (_) @name) @variable
(var_declaration name: (_) @name) @variable
(class_parameter name: (_) @name) @field
(simple_enum_case name: (_) @name) @member
(full_enum_case name: (_) @name) @member

(import_declaration) @import @path

(call_expression
  function: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @label))
  (#any-of? @_runner "test" "it" "describe" "property")) @test
(infix_expression
  left: [(string) @label (infix_expression right: (string) @label)] operator: (identifier) @_verb right: (block)
  (#any-of? @_verb "in" "should" "when" "must")) @test

[(class_definition (extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @base))
 (trait_definition (extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @base))
 (object_definition (extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @base))
 (enum_definition (extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @base))
 (full_enum_case (extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (compound_type)] @base))] @derived

; Usage
(call_expression
  function: [
    (identifier) @name
    (field_expression field: (_) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name)])] @call)
(instance_expression [(type_identifier) @name (generic_type type: (type_identifier) @name)])
[(function_definition) (lambda_expression)] @scope

; Shapes
[(identifier) (type_identifier)] @name @expression
[(stable_type_identifier (_) @step) (stable_identifier (_) @step)] @expression
(generic_type type: (_) @step type_arguments: (_ (_) @of)) @expression
(compound_type (_) @part) @annotation
