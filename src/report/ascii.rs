//! Stand-ins for a terminal that shows only ASCII. Each takes one column, like what it stands for.

/// For our own signs and borders, and for the punctuation of descriptions.
pub fn stand_in(sign: char) -> Option<char> {
    Some(match sign {
        '─' | '‐'..='―' => '-',
        '│' => '|',
        '┃' | '≠' => '#',
        '┌'..='╋' => '+',
        '▸' | '›' | '→' | '↳' => '>',
        '←' => '<',
        '▾' => 'v',
        '↻' => '@',
        '•' | '●' => '*',
        '…' => '~',
        '⋯' => ':',
        '✗' => 'X',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => return None,
    })
}
