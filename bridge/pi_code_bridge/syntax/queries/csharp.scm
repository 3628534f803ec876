[(comment) (documentation_comment)] @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal) (interpolated_string_expression)] @prose
(interpolated_string_expression (interpolation) @code)
(attribute_list) @prefix
(attribute) @decorator
[(lambda_expression) (anonymous_method_expression) (accessor_list)] @scope

(namespace_declaration name: (_) @name @qualified) @namespace
(file_scoped_namespace_declaration name: (_) @name @qualified) @namespace
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @constructor
(destructor_declaration name: (_) @name @secondary) @method
[(operator_declaration) (conversion_operator_declaration)] @names @method
(property_declaration name: (_) @name) @property
(indexer_declaration "this" @name) @property
(event_declaration name: (_) @name) @event
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @event
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @field
(enum_member_declaration name: (_) @name) @member

(using_directive name: (_)? @alias [(identifier) (qualified_name)] @from . ";") @import

; Usage
(invocation_expression
  function: [
    (identifier) @name
    (generic_name . (identifier) @name)
    (member_access_expression name: [(identifier) @name (generic_name . (identifier) @name)])
    (member_binding_expression name: [(identifier) @name (generic_name . (identifier) @name)])] @call)
(object_creation_expression type: [(identifier) @name (generic_name . (identifier) @name) (qualified_name name: (identifier) @name)] @call)
[(method_declaration) (constructor_declaration) (local_function_statement) (lambda_expression) (anonymous_method_expression)] @scope
