# %%
A = X.T @ X + np.eye(2)
b = X.T @ y
ridge_system = (A, b)
# %%
l11 = np.sqrt(15)
l21 = 13 / l11
l22 = np.sqrt(22 - l21**2)
L = np.array([[l11, 0], [l21, l22]])
# %%
z1 = b[0] / L[0, 0]
z2 = (b[1] - L[1, 0] * z1) / L[1, 1]
z = np.array([z1, z2])
# %%
w2 = z[1] / L[1, 1]
w1 = (z[0] - L[1, 0] * w2) / L[0, 0]
w_ridge = np.array([w1, w2])
# %%
w_ols = np.linalg.solve(X.T @ X, X.T @ y)
# %%
my_A = my.X.T @ my.X + my.lam * np.eye(2)
my_b = my.X.T @ my.y
my_L = np.linalg.cholesky(my_A)
my_z = np.linalg.solve(my_L, my_b)
my_w = np.linalg.solve(my_L.T, my_z)
# %%
def cholesky_factor(A):
    A = np.asarray(A, dtype=float)
    d = A.shape[0]
    L = np.zeros((d, d))
    for j in range(d):
        L[j, j] = np.sqrt(A[j, j] - L[j, :j] @ L[j, :j])
        for i in range(j + 1, d):
            L[i, j] = (A[i, j] - L[i, :j] @ L[j, :j]) / L[j, j]
    return L
# %%
def forward_solve(L, b):
    d = len(b)
    z = np.zeros(d)
    for i in range(d):
        z[i] = (b[i] - L[i, :i] @ z[:i]) / L[i, i]
    return z
# %%
def back_solve(U, z):
    d = len(z)
    w = np.zeros(d)
    for i in range(d - 1, -1, -1):
        w[i] = (z[i] - U[i, i + 1:] @ w[i + 1:]) / U[i, i]
    return w
# %%
def ridge_cholesky(X, y, lam):
    A = X.T @ X + lam * np.eye(X.shape[1])
    L = cholesky_factor(A)
    return back_solve(L.T, forward_solve(L, X.T @ y))
# %%
energy = sqnorm(ys - Xs * ws) / (2 * sigma**2) + sqnorm(ws) / (2 * tau**2)
lam_of_prior = sigma**2 / tau**2
# %%
path = np.array([ridge_cholesky(X_sim, y_sim, lam) for lam in lams])
for j in range(5):
    plt.semilogx(lams, path[:, j], label=f"$w_{j + 1}$")
plt.xlabel(r"$\lambda$")
plt.ylabel("weight")
plt.legend()
plt.show()
# %% [markdown]
# The first two weights move early, because their predictors are almost copies of one another. The
# smallest eigenvalue of $X^\top X$ is tiny, and its eigenvector is the difference of those two.
# Along each eigenvector the fit is shrunk by $s/(s+\lambda)$, so a small penalty already matters
# there. As $\lambda \to \infty$ all five weights go to zero, which is a prior with no variance.
