//! Stand-ins for a terminal that shows only ASCII.

/// For our own signs and borders, and for the punctuation of descriptions. Those for borders and
/// for `…` take one column, because they are put in after the layout.
pub fn stand_in(sign: char) -> Option<&'static str> {
    Some(match sign {
        '─' | '‐'..='―' => "-",
        '│' => "|",
        '┃' => "#",
        '≠' => "!=",
        '┌'..='╋' => "+",
        '▸' | '›' => ">",
        '→' | '↳' => "->",
        '←' => "<-",
        '▾' => "v",
        '↻' => "@",
        '•' | '●' => "*",
        '…' => "~",
        '⋯' => "...",
        '✗' => "X",
        '‘' | '’' => "'",
        '“' | '”' => "\"",
        _ => return None,
    })
}
