[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @prose
(modifiers [(annotation) (marker_annotation)] @decorator)
(lambda_expression) @scope

(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(compact_constructor_declaration name: (_) @name) @constructor
(field_declaration declarator: (variable_declarator name: (_) @name)) @field
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant
(record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @field))
(enum_constant name: (_) @name) @member

(import_declaration (scoped_identifier) @path . ";") @import
(import_declaration (scoped_identifier) @from (asterisk) @all) @import

; Usage
(method_invocation name: (_) @name) @call
(object_creation_expression
  type: [
    (type_identifier) @name
    (scoped_type_identifier (type_identifier) @name .)
    (generic_type . [(type_identifier) @name (scoped_type_identifier (type_identifier) @name .)])] @call)
[(method_declaration) (constructor_declaration) (lambda_expression)] @scope
