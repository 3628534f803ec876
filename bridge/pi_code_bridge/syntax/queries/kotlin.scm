[(line_comment) (multiline_comment)] @comment
[(string_literal) (character_literal)] @prose
(string_literal [(interpolated_identifier) (interpolated_expression)] @code)
(annotation) @decorator
[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope

(class_declaration "interface" (type_identifier) @name (class_body)? @body) @interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @enum
(class_declaration (type_identifier) @name (class_body)? @body) @class
(ERROR "class" . [(simple_identifier) (type_identifier)] @name @class)
(object_declaration (type_identifier) @name) @object
(companion_object (type_identifier) @name) @object
(type_alias (type_identifier) @name) @type
(function_declaration (simple_identifier) @name . (function_value_parameters) (function_body)? @body) @function
(secondary_constructor "constructor" @name @brief) @constructor
(property_declaration (variable_declaration (simple_identifier) @name)) @variable
(class_parameter (binding_pattern_kind) (simple_identifier) @name) @field
(enum_entry (simple_identifier) @name) @member

(import_header (identifier) @from (wildcard_import) @all) @import
(import_header (identifier) @path (import_alias (_) @alias)? (wildcard_import)? @ignore) @import

; Usage
(call_expression . [(simple_identifier) @name (navigation_expression (navigation_suffix (simple_identifier) @name))] @call)
[(function_declaration) (lambda_literal) (anonymous_function)] @scope
