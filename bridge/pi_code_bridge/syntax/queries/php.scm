(comment) @comment
[(string_content) (nowdoc_string) (text)] @prose
(attribute_list) @prefix
(attribute) @decorator
[(anonymous_function) (arrow_function)] @scope

(namespace_definition name: (_) @name @qualified @secondary) @namespace
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name @escapes) @function
(method_declaration name: (_) @name (#eq? @name "__construct")) @constructor
(method_declaration name: (_) @name) @method
(assignment_expression left: (variable_name (name) @name) right: (anonymous_function) @value) @function
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (variable_name (name) @name))) @field
(property_promotion_parameter name: (variable_name (name) @name @hoisted)) @field
(enum_case name: (_) @name) @member

(namespace_use_declaration (namespace_use_clause) @path) @import
(namespace_use_declaration (namespace_name) @from body: (_ (namespace_use_clause . (_) @imported alias: (_)? @alias))) @import
(require_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(require_once_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(include_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import
(include_once_expression [(string) @from (encapsed_string) @from (_ [(string) (encapsed_string)] @from .)]) @import

; Usage
(function_call_expression function: [(name) @name (qualified_name (name) @name .)]) @call
(member_call_expression name: (name) @name) @call
(nullsafe_member_call_expression name: (name) @name) @call
(scoped_call_expression name: (name) @name) @call
(object_creation_expression [(name) @name (qualified_name (name) @name .)] @call)
[(function_definition) (method_declaration) (anonymous_function) (arrow_function)] @scope
