[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @prose
(macro_invocation
  macro: (_) @_macro
  (token_tree [(string_literal) (raw_string_literal)] @mixed)
  (#match? @_macro "print|format|write|panic|unreachable|todo|assert$|error|warn|info|debug$|trace|log|bail|anyhow|ensure"))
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
(macro_definition name: (_) @name @brief) @macro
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

; Usage
(call_expression
  function: [
    (identifier) @name (field_expression field: (_) @name) (scoped_identifier name: (_) @name)
    (generic_function function: [(identifier) @name (field_expression field: (_) @name) (scoped_identifier name: (_) @name)])
  ] @call)
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)] @call)
; A macro's arguments are only tokens.
(attribute (token_tree (identifier) @name @ignore))
(token_tree "fn" . (identifier) @name @ignore)
(token_tree (identifier) @name . (token_tree . "("))
[(function_item) (closure_expression)] @scope
