[(comment) (js_comment)] @comment
(string_value) @string

(rule_set (selectors) @names (block) @body) @selector
(keyframes_statement (keyframes_name) @name) @selector
(declaration (property_name) @name (#match? @name "^--")) @variable

(import_statement . [(string_value) @from (call_expression (arguments (_) @from))]) @import
