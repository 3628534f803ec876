(jsx_text) @prose

; Usage
(jsx_opening_element name: [(identifier) @name (member_expression property: (_) @name)] @call (#match? @name "^[A-Z]"))
(jsx_attribute . (property_identifier) @label)
(jsx_self_closing_element name: [(identifier) @name (member_expression property: (_) @name)] @call (#match? @name "^[A-Z]"))
