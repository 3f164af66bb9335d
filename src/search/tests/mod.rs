mod buying;
mod ranking;
mod remedies;
