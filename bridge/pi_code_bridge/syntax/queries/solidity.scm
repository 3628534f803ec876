(comment) @comment
[(string) (hex_string_literal) (unicode_string_literal)] @string

(contract_declaration name: (_) @name) @contract
(interface_declaration name: (_) @name) @interface
(library_declaration name: (_) @name) @library
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(user_defined_type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(yul_function_definition . (yul_identifier) @name (yul_block) @body) @function
(constructor_definition "constructor" @name) @constructor
(fallback_receive_definition ["fallback" "receive" "function"] @name) @function
(modifier_definition name: (_) @name) @modifier
(event_definition name: (_) @name) @event
(error_declaration name: (_) @name) @error
(constant_variable_declaration name: (_) @name) @constant
(state_variable_declaration name: (_) @name) @field
(struct_member name: (_) @name) @field
(enum_value) @name @member

(import_directive source: (_) @from) @import
(import_directive "*" alias: (_) @alias source: (_) @from) @import
(import_directive source: (_) @from alias: (_) @alias) @import
(import_directive import_name: (_) @imported . ["," "}"] source: (_) @from) @import
(import_directive import_name: (_) @imported . alias: (_) @alias source: (_) @from) @import

[(contract_declaration (inheritance_specifier ancestor: (_) @base))
 (interface_declaration (inheritance_specifier ancestor: (_) @base))] @derived

; Usage
(call_expression
  function: (expression [
    (identifier) @name
    (member_expression property: (_) @name)
    (new_expression (type_name (user_defined_type (identifier) @name .) @call))
    (struct_expression type: (expression (member_expression property: (_) @name)))
    ; Operators are parsed as binding tighter than a call.
    (unary_expression argument: (expression (identifier) @name) @call)
    (binary_expression right: (expression (identifier) @name) @call)]) @call)
(emit_statement name: (expression [(identifier) @name (member_expression property: (_) @name)]) @call)
(revert_statement error: (expression [(identifier) @name (member_expression property: (_) @name)]) @call)
(modifier_invocation . (identifier) @name)

; Shapes
(user_defined_type (identifier) @name) @expression
