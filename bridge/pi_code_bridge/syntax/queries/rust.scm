[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
(macro_invocation
  macro: (_) @_macro
  (token_tree [(string_literal) (raw_string_literal)] @mixed)
  (#match? @_macro "print|format|write|panic|unreachable|todo|assert$|error|warn|info|debug$|trace|log|bail|anyhow|ensure"))
(call_expression
  function: (identifier) @_macro
  arguments: (_ [(string_literal) (raw_string_literal)] @mixed)
  (#any-of? @_macro "assert" "debug_assert"))
(attribute_item) @decorator
(closure_expression) @scope

(function_item name: (_) @name) @function
(foreign_mod_item (declaration_list (function_signature_item name: (_) @name @secondary) @function))
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(macro_definition name: (_) @name @brief ["{" "("] @opening) @macro
(mod_item name: (_) @name body: (_)) @module
(mod_item name: (_) @name @secondary) @module
(const_item name: (_) @name (#not-eq? @name "_")) @constant
(static_item name: (_) @name) @variable
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @member
(impl_item type: (_) @names @secondary) @impl

(use_declaration argument: (_) @path) @import
(extern_crate_declaration name: (_) @from alias: (_)? @alias) @import
(mod_item name: (_) @from !body) @import

(impl_item trait: (_) @base) @derived
(trait_item bounds: (_ (_) @base)) @derived

; Usage
[(function_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (function_signature_item name: (_) @name parameters: (_) @parameters return_type: (_)? @returns)
 (closure_expression parameters: (_) @parameters return_type: (_)? @returns)] @scope
[(struct_item) (union_item) (enum_item) (trait_item) (impl_item)] @scope.type
[(block) (for_expression) (if_expression) (while_expression) (match_arm)] @scope.block

(call_expression
  function: [
    (identifier) @name (field_expression field: (_) @name) (scoped_identifier name: (_) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name) (scoped_identifier name: (_) @name)])
  ] @call
  arguments: (_) @arguments)
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)] @call)
[(field_expression) (scoped_identifier) (scoped_type_identifier)] @access
(struct_pattern type: (_) @receiver (field_pattern name: (_) @member))
(field_initializer field: (field_identifier) @label)
; A macro's arguments are only tokens.
(attribute (token_tree (identifier) @name @ignore))
(token_tree "fn" . (identifier) @name @ignore)
(token_tree (self) @receiver . "." . [(identifier) (primitive_type)] @name . (token_tree . "("))
(token_tree (identifier) @receiver . "::" . (identifier) @name . (token_tree . "("))
(token_tree ["." "::"] @receiver . [(identifier) (primitive_type) "default" "union"] @name . (token_tree . "("))
(token_tree (identifier) @name . (token_tree . "("))
(token_tree (self) @receiver . "." . (identifier) @member)
(token_tree (identifier) @receiver . "::" . (identifier) @member)
(token_tree ["." "::"] . (identifier) @member)

(let_declaration pattern: (_) @target type: (_)? @type value: (_)? @value) @local
(let_condition pattern: (_) @target value: (_) @value) @local
(for_expression pattern: (_) @target value: (_) @value) @element @local
(match_pattern . (_) @target) @unknown @local
(assignment_expression left: [(identifier) (field_expression)] @target right: (_) @value) @assigned
(field_declaration name: (_) @target type: (_) @type) @attribute
[(const_item name: (_) @target type: (_) @type) (static_item name: (_) @target type: (_) @type)] @local

; Shapes
([(identifier) (type_identifier)] @self @expression (#eq? @self "Self"))
(self) @self @expression
[(identifier) (field_identifier) (type_identifier) (shorthand_field_identifier) (super) (crate)] @name @expression
(field_expression value: (_) @step field: (_) @name) @expression
; As a path, `self` is this module.
[(scoped_identifier path: (self) name: (_) @name) (scoped_type_identifier path: (self) name: (_) @name)] @expression
[(scoped_identifier path: (_)? @step name: (_) @name) (scoped_type_identifier path: (_)? @step name: (_) @name)] @expression
(generic_type type: (_) @step type_arguments: (_ [(_type) (type_binding)] @of)) @expression
[(generic_type type: (_) @step) (generic_type_with_turbofish type: (_) @step) (generic_function function: (_) @step)
 (try_expression (_) @step) (await_expression (_) @step) (reference_expression value: (_) @step)
 (unary_expression "*" (_) @step) (parenthesized_expression (_expression) @step)] @expression
[(call_expression function: (_) @step) (struct_expression name: (_) @step) (type_cast_expression type: (_) @step)] @called @expression
(index_expression . (_) @step (range_expression)) @expression
(index_expression . (_) @step) @indexed @expression
(array_type element: (_) @of) @literal @expression
[(string_literal) (raw_string_literal) (char_literal) (integer_literal) (float_literal) (boolean_literal) (array_expression)
 (tuple_expression) (primitive_type) (tuple_type)] @literal @expression

[(lifetime) (unit_type) (removed_trait_bound) (line_comment) (block_comment)] @ignore @annotation
[(reference_type type: (_) @part) (pointer_type type: (_) @part) (dynamic_type trait: (_) @part) (abstract_type trait: (_) @part)
 (bounded_type (_) @part) (higher_ranked_trait_bound type: (_) @part) (type_binding type: (_) @part)] @annotation

; A capital starts a variant or a constant.
((identifier) @pattern (#match? @pattern "^[A-Z]"))
(self) @name @pattern
[(scoped_identifier) (range_pattern)] @pattern
[(ref_pattern (_) @step) (mut_pattern (_) @step) (reference_pattern (_) @step)] @pattern
(field_pattern pattern: (_) @part) @pattern
(field_pattern name: (_) @part) @pattern
[(tuple_pattern (_) @part) (slice_pattern (_) @part) (or_pattern (_) @part) (captured_pattern (_) @part)
 (tuple_struct_pattern type: (_) (_) @part) (struct_pattern (field_pattern) @part)] @pattern

(closure_parameters [(_) "_"] @item)
(attribute_item) @ignore @parameter @argument
[(self_parameter (self) @target) (parameter pattern: (self) @target)] @receiver @parameter
(parameter pattern: _ @target type: (_) @type) @parameter
(variadic_parameter) @rest @parameter
