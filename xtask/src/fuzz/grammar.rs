//! Reads `grammar.txt`, which explains its own notation.

use anyhow::{Context, Result, bail};

/// A set of facts about a place in a program, such as being inside a loop.
pub type Facts = u32;

pub struct Grammar {
    /// The first is the whole program.
    pub rules: Vec<Rule>,
    /// Holds everywhere in a program that repeats its calls.
    pub hot: Facts,
}

pub struct Rule {
    pub name: &'static str,
    pub kind: Kind,
    pub choices: Vec<Choice>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Nesting,
    Declaration,
}

#[derive(Default)]
pub struct Choice {
    pub weight: u32,
    pub needs: Facts,
    pub forbids: Facts,
    /// The text before each hole, and after the last.
    pub texts: Vec<&'static str>,
    pub holes: Vec<Hole>,
}

pub struct Hole {
    pub rule: usize,
    pub adds: Facts,
    pub removes: Facts,
}

impl Grammar {
    pub fn parse(text: &'static str) -> Result<Grammar> {
        let mut entries: Vec<(&str, Kind, Vec<&str>)> = Vec::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.trim_start().starts_with("//")) {
            let mut choices = line;
            if !line.starts_with(' ') {
                let (header, rest) = line.split_once(':').with_context(|| format!("no colon in `{line}`"))?;
                let (name, kind) = match header.split_once(' ') {
                    None => (header, Kind::Plain),
                    Some(("nesting", name)) => (name, Kind::Nesting),
                    Some(("declare", name)) => (name, Kind::Declaration),
                    Some((kind, _)) => bail!("`{kind}` is no kind of rule"),
                };
                entries.push((name, kind, Vec::new()));
                choices = rest;
            }
            let (.., all) = entries.last_mut().context("a choice comes before any rule")?;
            all.extend(choices.split(" ;; ").map(str::trim).filter(|choice| !choice.is_empty()));
        }
        let mut names = Names { rules: entries.iter().map(|entry| entry.0).collect(), facts: Vec::new() };
        let hot = names.fact("hot");
        let rule = |(name, kind, choices): (_, _, Vec<_>)| {
            let choices = choices.into_iter().map(|text| names.choice(text)).collect::<Result<_>>()?;
            Ok(Rule { name, kind, choices })
        };
        Ok(Grammar { rules: entries.into_iter().map(rule).collect::<Result<_>>()?, hot })
    }
}

struct Names {
    rules: Vec<&'static str>,
    facts: Vec<&'static str>,
}

impl Names {
    fn fact(&mut self, name: &'static str) -> Facts {
        if !self.facts.contains(&name) {
            self.facts.push(name);
        }
        1 << self.facts.iter().take_while(|&&it| it != name).count()
    }

    fn choice(&mut self, mut text: &'static str) -> Result<Choice> {
        let mut choice = Choice { weight: 1, ..Choice::default() };
        while let Some((word, rest)) = text.split_once(' ') {
            if let Some(weight) = word.strip_suffix('*').and_then(|digits| digits.parse().ok()) {
                choice.weight = weight;
            } else if let Some(name) = word.strip_prefix("?!") {
                choice.forbids |= self.fact(name);
            } else if let Some(name) = word.strip_prefix('?') {
                choice.needs |= self.fact(name);
            } else {
                break;
            }
            text = rest;
        }
        let mut pieces = text.trim_start_matches("(nothing)").split('@');
        choice.texts.extend(pieces.next());
        for piece in pieces {
            let (hole, after) = self.hole(piece)?;
            choice.holes.push(hole);
            choice.texts.push(after);
        }
        Ok(choice)
    }

    /// Also gives the text after it.
    fn hole(&mut self, text: &'static str) -> Result<(Hole, &'static str)> {
        let (name, mut rest) = split_name(text);
        let rule = self.rules.iter().position(|&it| it == name).with_context(|| format!("no rule `{name}`"))?;
        let mut hole = Hole { rule, adds: 0, removes: 0 };
        while let Some((fact, after)) = rest.strip_prefix(['+', '-']).map(split_name).filter(|it| !it.0.is_empty()) {
            *if rest.starts_with('+') { &mut hole.adds } else { &mut hole.removes } |= self.fact(fact);
            rest = after;
        }
        Ok((hole, rest))
    }
}

pub fn is_in_name(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()))
}
