(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @prose
(func_literal) @scope

(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @parent)) name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(type_spec type: (interface_type (method_elem name: (_) @name) @method))
(type_spec type: (struct_type (field_declaration_list (field_declaration name: (field_identifier) @name) @field)))
(const_spec (identifier) @name (#not-eq? @name "_")) @constant
(var_spec (identifier) @name (#not-eq? @name "_")) @variable

(import_spec name: [(package_identifier) @alias (dot) @all]? path: (_) @from) @import

(call_expression
  function: (selector_expression field: (_) @_run)
  arguments: (argument_list . (interpreted_string_literal) @label . (func_literal))
  (#eq? @_run "Run")) @test

; Usage
(call_expression function: [(identifier) @name (selector_expression field: (_) @name)] @call)
; With type arguments, a call looks like an index or a conversion.
(call_expression function: (index_expression operand: [(identifier) @name (selector_expression field: (_) @name)] @call))
(type_conversion_expression type: (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)] @call))
[(function_declaration) (method_declaration) (func_literal)] @scope
