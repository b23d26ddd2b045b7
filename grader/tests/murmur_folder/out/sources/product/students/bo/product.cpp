int bo;
