[(comment) (multiline_comment)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string
(regex_literal) @prose
(interpolated_expression) @code
(modifiers (attribute) @decorator)
[(lambda_literal) (computed_property) (willset_didset_block)] @scope

(class_declaration declaration_kind: "struct" name: (_) @name) @struct
(class_declaration declaration_kind: "enum" name: (_) @name) @enum
(class_declaration declaration_kind: "extension" name: (_) @name @qualified @secondary) @impl
(class_declaration name: (_) @name) @class
(ERROR "class" . (simple_identifier) @name @class)
(ERROR "func" . (simple_identifier) @name @function)
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type
(function_declaration name: _ @name "(") @function
(protocol_function_declaration name: _ @name "(") @method
(init_declaration "init" @name) @constructor
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method
(property_declaration (pattern (simple_identifier) @name) (computed_property) @body) @property
(property_declaration (pattern (simple_identifier) @name)) @variable
(protocol_property_declaration (pattern (simple_identifier) @name)) @property
(enum_entry name: (simple_identifier) @name) @member

(import_declaration (identifier) @from) @import

[(class_declaration (inheritance_specifier inherits_from: (_) @base))
 (protocol_declaration (inheritance_specifier inherits_from: (_) @base))] @derived

; Usage
(call_expression
  . [(simple_identifier) @name (navigation_expression suffix: (navigation_suffix (simple_identifier) @name))] @call
  . (call_suffix . [(value_arguments . "(") (lambda_literal)]))
(constructor_expression (user_type (type_identifier) @name) @call)
[(function_declaration) (init_declaration) (lambda_literal)] @scope

; Shapes
(user_type (type_identifier) @name (type_arguments (_) @of)?) @expression
