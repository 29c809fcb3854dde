//! The words of a question. The build packs the glossary with these same functions.

use std::borrow::Cow;

use rust_stemmers::{Algorithm, Stemmer};

/// Words that say nothing of what is asked for, though a name may hold them: `envFrom`.
const LIGHT: &str = "a about after am an and any are as at be been but by can could did do does for \
    from get getting had has have how i if in into is it its just k8s kubernetes let like make me \
    my need of on or our set should so some than that the their them then there these they this \
    those to too up use using want was way we were what when where which while who why will with \
    would you your";

pub fn is_light(word: &str) -> bool {
    LIGHT.split(' ').any(|light| light == word)
}

/// Makes `mounts`, `mounted` and `mounting` one word. It takes lower case.
pub fn stem(word: &str) -> Cow<'_, str> {
    match word {
        "cant" | "cannot" | "dont" | "doesnt" | "didnt" | "wont" | "isnt" | "couldnt" | "no" => {
            "not".into()
        }
        _ => Stemmer::create(Algorithm::English).stem(word),
    }
}

/// In lower case. An apostrophe parts nothing.
pub fn words(text: &str) -> Vec<String> {
    let text = text.replace("'s ", " ").replace(['\'', '’'], "").to_lowercase();
    text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).map(Into::into).collect()
}
